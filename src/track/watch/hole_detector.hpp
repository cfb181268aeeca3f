#pragma once

#include <optional>

#include "track/watch/alarm_sink.hpp"
#include "track/watch/baseline.hpp"
#include "track/watch/pose_delta.hpp"
#include "track/watch/wheel_history.hpp"

namespace navmend::track {

/// Finds a jump across a hole in the poses. No forecast reaches that far, but the wheels do.
class HoleDetector {
 public:
  HoleDetector(const Baseline& baseline, const WheelHistory& wheels, Duration period,
               AlarmSink& alarms)
      : baseline_(baseline), wheels_(wheels), period_(period), alarms_(alarms) {}

  /// Takes each pose at its own stamp, and the least jump that would count without a hole.
  void add(const PoseHistory::StampedPose& pose, bool follows_hole, double least_m);

  /// Judges a hole that has waited for the wheels, if they have come that far.
  void catch_up();

 private:
  struct Hole {
    PoseHistory::StampedPose before;
    PoseHistory::StampedPose after;
    double least_m;
    bool is_over = false;  ///< The poses that were held up by it have all come.
  };

  [[nodiscard]] double residual_m(const Hole& hole, const Pose2& way) const;

  const Baseline& baseline_;
  const WheelHistory& wheels_;
  Duration period_;
  AlarmSink& alarms_;
  std::optional<PoseHistory::StampedPose> last_;
  Time resumed_;
  std::optional<Hole> waiting_;
};

}  // namespace navmend::track
