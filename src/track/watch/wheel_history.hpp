#pragma once

#include <optional>

#include "navmend/core/motion.hpp"
#include "navmend/core/pose2.hpp"
#include "track/pose_history.hpp"

namespace navmend::track {

/// Where the wheels say the robot has been: by their own poses, or else by adding up their speeds.
class WheelHistory {
 public:
  /// The sum of all steps that are known. It goes on across gaps and resets.
  struct Reckoning {
    Pose2 pose;
    double driven_m = 0;
    double duration_s = 0;
  };

  explicit WheelHistory(Duration period);

  void add(const Odometry& wheels);

  /// Whether samples up to `time` are still to come.
  [[nodiscard]] bool lags(Time time) const {
    return !history_.empty() && history_.newest().time < time;
  }

  /// Requires a sample.
  [[nodiscard]] Time newest() const { return last_.time; }

  [[nodiscard]] const Reckoning& reckoning() const { return reckoning_; }

  /// The way between two times, seen from the heading halfway. Empty unless the history covers
  /// both.
  [[nodiscard]] std::optional<Pose2> way(Time from, Time to) const;

  /// The length of the path between two times. Requires that way() knows them.
  [[nodiscard]] double driven_m(Time from, Time to) const {
    return history_.at(to).position.z() - history_.at(from).position.z();
  }

  /// The latest speed; NaN if none is known near `time`.
  [[nodiscard]] double speed_mps(Time time) const;

  [[nodiscard]] bool knows_turns() const { return knows_turns_; }

 private:
  [[nodiscard]] bool covers(Time time) const;

  Duration period_;
  Duration longest_gap_;
  PoseHistory history_;  ///< Its z counts the metres driven.
  Time
      paused_;  ///< The ends of the last gap, across which only the wheels' own poses tell the way.
  Time resumed_;
  Odometry last_;
  Reckoning reckoning_;
  double speed_mps_ = kNaN;
  bool knows_turns_ = false;
};

}  // namespace navmend::track
