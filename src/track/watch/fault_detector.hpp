#pragma once

#include "navmend/track/trajectory_monitor.hpp"
#include "track/watch/drift_detector.hpp"
#include "track/watch/flicker_detector.hpp"
#include "track/watch/freeze_detector.hpp"
#include "track/watch/gap_detector.hpp"
#include "track/watch/jump_detector.hpp"
#include "track/watch/stuck_detector.hpp"

namespace navmend::track {

/// Hands each epoch to the detectors in turn, so that one fault raises one alarm.
class FaultDetector {
 public:
  /// The baseline and the sink must outlive it.
  FaultDetector(Baseline& baseline, const WatchOptions& options, Duration period,
                AlarmSink& alarms);
  FaultDetector(const FaultDetector&) = delete;
  FaultDetector& operator=(const FaultDetector&) = delete;

  void add(const Odometry& wheels);

  /// Takes each pose as it comes, also one that is then skipped. Alarms bear its stamp.
  void hear(const Pose& pose);

  /// Takes each pose that is not skipped, at its own stamp, before any epoch that it ends.
  void add(const PoseHistory::StampedPose& pose, bool follows_hole);

  FaultDecision judge(const PoseDelta& delta);

  /// Settles open events, and forgets the last epochs. A hole ends them; the log's end does not.
  void interrupt(std::optional<Time> end);

  void finish();

  /// Fills in what concerns the alarms.
  void summarize(TrackSummary& summary) const;

 private:
  /// A decision if the epoch belongs to a fault that makes the finer tests pointless.
  std::optional<FaultDecision> judge_grossly(const PoseDelta& delta);

  /// Whether the pose is sent more often than it changes, so that every change is a step.
  bool is_held_between_updates(const PoseDelta& delta);

  /// Whether the yaw stepped in the epoch before this one.
  bool watch_yaw(const PoseDelta& delta);

  Baseline& baseline_;
  WatchOptions options_;
  double period_s_;
  AlarmSink& alarms_;
  WheelHistory wheels_;
  FreezeDetector freezes_;
  JumpDetector jumps_;
  DriftDetector drifts_;
  GapDetector gaps_;
  StuckDetector stuck_;
  FlickerDetector flickers_;

  std::array<double, 2> turns_rad_ = {kNaN, kNaN};  ///< Per period, newest first.
  std::array<Time, 2> stamps_{};                    ///< Of the poses that ended those epochs.
  double last_periods_ = 1;
  Sensitivity least_;
  int calm_yaw_epochs_ = 0;
  int repeated_epochs_ = 0;
  bool is_held_ = false;
};

}  // namespace navmend::track
