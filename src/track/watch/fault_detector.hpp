#pragma once

#include "navmend/track/trajectory_monitor.hpp"
#include "track/watch/drift_detector.hpp"
#include "track/watch/freeze_detector.hpp"
#include "track/watch/hole_detector.hpp"
#include "track/watch/jump_detector.hpp"

namespace navmend::track {

/// Hands each epoch to the detectors in turn, so that one fault raises one alarm.
class FaultDetector {
 public:
  /// The baseline must outlive it.
  FaultDetector(Baseline& baseline, const WatchOptions& options, Duration period,
                std::function<void(const Alarm&)> listener);
  FaultDetector(const FaultDetector&) = delete;
  FaultDetector& operator=(const FaultDetector&) = delete;

  void add(const Odometry& wheels);

  /// Takes each pose at its own stamp, which the alarms then bear, before any epoch that it ends.
  void add(const PoseHistory::StampedPose& pose, bool follows_hole);

  FaultDecision judge(const PoseDelta& delta);

  /// Settles open events, and forgets the last epochs. A hole ends them; the log's end does not.
  void interrupt(std::optional<Time> end);

  /// Fills in what concerns the alarms.
  void summarize(TrackSummary& summary) const;

 private:
  /// Whether the pose is sent more often than it changes, so that every change is a step.
  bool is_held_between_updates(const PoseDelta& delta);

  /// Whether the yaw stepped in the epoch before this one.
  bool watch_yaw(const PoseDelta& delta);

  Baseline& baseline_;
  WatchOptions options_;
  double period_s_;
  AlarmSink alarms_;
  WheelHistory wheels_;
  FreezeDetector freezes_;
  JumpDetector jumps_;
  DriftDetector drifts_;
  HoleDetector holes_;

  std::array<double, 2> turns_rad_ = {kNaN, kNaN};  ///< Per period, newest first.
  double last_periods_ = 1;
  int calm_yaw_epochs_ = 0;
  int repeated_epochs_ = 0;
  bool is_held_ = false;
};

}  // namespace navmend::track
