#pragma once

#include "localization/observation.hpp"

namespace navmend::localization {

/// Keeps a scan matcher's error from being blamed on the pose. A matcher may cling to people who
/// keep pace with the robot, or stand still in a bare corridor. So where it parts from the
/// odometry, the far returns of two scans decide between the two motions.
class StepCheck {
 public:
  /// Unless the scans bear the matcher out, puts the odometry's motion into the step, and adds
  /// slack. Without odometry, the pose stands in for it.
  void add(Observation& seen, const Points& dense);

  void restart() { anchor_.clear(); }

 private:
  struct Return {
    float bearing_rad;
    Point at;
  };

  /// Whether a point of the anchor's frame lies on its outline; empty where it has none.
  [[nodiscard]] std::optional<bool> is_on_outline(Point point) const;
  void set_anchor(const Observation& seen, const Points& dense);

  std::vector<Return> anchor_;  ///< An earlier scan, by bearing.
  float widest_gap_rad_ = 0;
  Time anchor_time_;
  Pose2 anchor_odometry_;
  Pose2 matched_;  ///< The steps since.
};

}  // namespace navmend::localization
