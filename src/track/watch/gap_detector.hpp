#pragma once

#include <optional>
#include <utility>

#include "navmend/track/detail/options.hpp"
#include "track/watch/alarm_sink.hpp"
#include "track/watch/baseline.hpp"
#include "track/watch/pose_delta.hpp"
#include "track/watch/wheel_history.hpp"

namespace navmend::track {

/// Finds a jump across a hole, or between poses that come seldom. No forecast reaches that far, but
/// the wheels do. Without them, only a leap that the robot cannot have driven shows.
class GapDetector {
 public:
  GapDetector(const Baseline& baseline, const WatchOptions& options, const WheelHistory& wheels,
              Duration period, AlarmSink& alarms)
      : baseline_(baseline), options_(options), wheels_(wheels), period_(period), alarms_(alarms) {}

  /// Takes each pose at its own stamp, and the least jump that the forecast would show.
  void add(const PoseHistory::StampedPose& pose, bool follows_hole, double least_m);

  /// Learns the robot's speed from an epoch without a fault.
  void learn(const PoseDelta& delta);

  /// Judges a gap that has waited for the wheels, if they have come that far.
  void catch_up();

  /// Judges a gap that is still waiting.
  void finish();

  /// Whether it has raised an alarm since it was last asked.
  [[nodiscard]] bool has_found_jump() { return std::exchange(has_found_jump_, false); }

  /// The least jump that the wheels show between sparse poses, beyond their slip. NaN if they have
  /// not been compared.
  [[nodiscard]] double least_jump_m() const;

 private:
  struct Gap {
    PoseHistory::StampedPose before;
    PoseHistory::StampedPose after;
    double least_m;
    bool is_hole;
    int alarms_before;     ///< How many had been raised when it opened.
    bool is_over = false;  ///< The poses that were held up by it have all come.

    [[nodiscard]] double duration_s() const { return to_seconds(after.time - before.time); }
    [[nodiscard]] Point move() const { return after.position - before.position; }
  };

  void judge(bool may_wait);

  /// The size of the jump, if there is one.
  [[nodiscard]] std::optional<double> jump_by_wheels(const Gap& gap, const Pose2& way);
  [[nodiscard]] std::optional<double> jump_by_speed(const Gap& gap) const;
  [[nodiscard]] double residual_m(const Gap& gap, const Pose2& way) const;

  const Baseline& baseline_;
  const WatchOptions& options_;
  const WheelHistory& wheels_;
  Duration period_;
  AlarmSink& alarms_;
  std::optional<PoseHistory::StampedPose> last_;
  Time burst_end_;
  std::optional<Gap> waiting_;
  bool has_found_jump_ = false;
  bool last_was_jump_ = false;

  Point velocity_mps_ = Point::Zero();  ///< Of late.
  double top_speed_mps_ = 0;
  int epochs_ = 0;
  double usual_residual_m_ = 0;  ///< Against the wheels.
  int comparisons_ = 0;
  Calibrator residuals_m_{0};  ///< With the alarms, so that a size that keeps coming is normal.
};

}  // namespace navmend::track
