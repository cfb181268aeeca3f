#include "track/watch/fault_detector.hpp"

#include <algorithm>

namespace navmend::track {

FaultDetector::FaultDetector(Baseline& baseline, const WatchOptions& options, Duration period,
                             std::function<void(const Alarm&)> listener)
    : baseline_(baseline),
      options_(options),
      period_s_(to_seconds(period)),
      alarms_(std::move(listener)),
      wheels_(period),
      freezes_(baseline, options, period_s_, alarms_),
      jumps_(baseline, options, period_s_, alarms_),
      drifts_(baseline, options, wheels_, alarms_),
      holes_(baseline, wheels_, period, alarms_) {
  baseline.is_trained = baseline.is_trained || options.trusts_poses;
}

void FaultDetector::add(const Odometry& wheels) {
  wheels_.add(wheels);
  holes_.catch_up();
}

void FaultDetector::add(const PoseHistory::StampedPose& pose, bool follows_hole) {
  alarms_.set_clock(pose.time);
  holes_.add(pose, follows_hole, jumps_.jump_limit_m());
}

FaultDecision FaultDetector::judge(const PoseDelta& delta) {
  std::optional<FaultDecision> decision =
      freezes_.judge(delta, wheels_.speed_mps(delta.time) * period_s_);
  if (decision) {
    jumps_.interrupt(alarms_.now());
  } else {
    decision = jumps_.judge(delta);
  }
  if (decision->is_faulty) {
    turns_rad_ = {kNaN, kNaN};
    drifts_.skip();
  } else if (watch_yaw(delta)) {
    drifts_.suppress();
  } else {
    drifts_.judge(delta);
  }
  return *decision;
}

bool FaultDetector::is_held_between_updates(const PoseDelta& delta) {
  constexpr int kLongestHold = 50;
  if (delta.repeats()) {
    repeated_epochs_ = std::min(repeated_epochs_ + 1, kLongestHold);
  } else {
    is_held_ = repeated_epochs_ > 0 && repeated_epochs_ < kLongestHold;
    repeated_epochs_ = 0;
  }
  return is_held_;
}

// A spin that starts or stops leaves each turn between its neighbours. A step of the yaw does not.
bool FaultDetector::watch_yaw(const PoseDelta& delta) {
  constexpr double kLeastStepRad = radians(5);
  constexpr double kGrossStepRad = radians(20);
  constexpr double kBriskRadps2 = 6;  // What a robot can turn and stop again within one epoch.
  constexpr int kCalmEpochs = 10;     // Between two events.
  const double turn_rad = delta.turn_rad / delta.periods;
  const auto [middle, before] = std::exchange(turns_rad_, {turn_rad, turns_rad_[0]});
  const double periods = std::exchange(last_periods_, delta.periods);
  if (is_held_between_updates(delta) || !std::isfinite(turn_rad + middle + before)) return false;

  const auto [least, most] = std::minmax(before, turn_rad);
  const double step_rad = std::abs(middle - std::clamp(middle, least, most)) * periods;
  const bool is_warming_up = baseline_.yaw_steps.seen_s() < Baseline::kWarmUpEpochs * period_s_;
  const double usual_rad = (is_warming_up ? kGrossStepRad : kLeastStepRad) +
                           kBriskRadps2 * square(periods * period_s_) / 2;
  const bool steps =
      step_rad > baseline_.yaw_steps.threshold(options_.false_alarms_per_hour, usual_rad);
  if ((!steps || is_warming_up || options_.trusts_poses) && !delta.repeats()) {
    baseline_.yaw_steps.observe(step_rad, periods * period_s_);
  }
  if (steps && calm_yaw_epochs_ == 0) {
    const double size_rad = std::abs(middle - (before + turn_rad) / 2) * periods;
    const bool returns = std::abs(middle + turn_rad - 2 * before) < step_rad / 2;
    alarms_.raise_and_settle(AlarmKind::kHeading, returns ? step_rad : size_rad);
  }
  calm_yaw_epochs_ = steps ? kCalmEpochs : std::max(0, calm_yaw_epochs_ - 1);
  return steps;
}

void FaultDetector::interrupt(std::optional<Time> end) {
  freezes_.interrupt(end);
  jumps_.interrupt(end);
  drifts_.interrupt(end);
  turns_rad_ = {kNaN, kNaN};
}

void FaultDetector::summarize(TrackSummary& summary) const {
  summary.alarms = alarms_.counts();
  summary.used_wheels = drifts_.has_compared();
  summary.baseline_s = baseline_.jumps.seen_s();
  summary.needed_s = Peaks::kBaselineRank * 3600 / options_.false_alarms_per_hour;
}

}  // namespace navmend::track
