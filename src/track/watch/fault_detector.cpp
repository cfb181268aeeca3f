#include "track/watch/fault_detector.hpp"

#include <algorithm>

namespace navmend::track {

FaultDetector::FaultDetector(Baseline& baseline, const WatchOptions& options, Duration period,
                             AlarmSink& alarms)
    : baseline_(baseline),
      options_(options),
      period_s_(to_seconds(period)),
      alarms_(alarms),
      wheels_(period),
      freezes_(baseline, options, period_s_, alarms_),
      jumps_(baseline, options, period_s_, alarms_),
      drifts_(baseline, options, wheels_, alarms_),
      gaps_(baseline, options_, wheels_, period, alarms_),
      stuck_(wheels_, alarms_),
      flickers_(options_, alarms_) {
  baseline.is_trained = baseline.is_trained || options.trusts_poses;
}

void FaultDetector::add(const Odometry& wheels) {
  wheels_.add(wheels);
  gaps_.catch_up();
}

void FaultDetector::hear(const Pose& pose) {
  if (pose.time != Time()) alarms_.set_clock(pose.time);
  flickers_.add({pose.x_m, pose.y_m, 0});
  if (flickers_.flickers()) flickers_.take_over(jumps_.hand_over());
}

void FaultDetector::add(const PoseHistory::StampedPose& pose, bool follows_hole) {
  alarms_.set_clock(pose.time);
  gaps_.add(pose, follows_hole, jumps_.jump_limit_m());
}

std::optional<FaultDecision> FaultDetector::judge_grossly(const PoseDelta& delta) {
  if (gaps_.has_found_jump()) return FaultDecision::fault_and_restart();
  if (flickers_.flickers()) return FaultDecision::fault();
  std::optional<FaultDecision> decision = stuck_.judge(delta);
  // Otherwise the wheels' calibration would go on to explain the fault.
  if (decision && !baseline_.knows_wheels()) baseline_.forget_wheels();
  return decision;
}

FaultDecision FaultDetector::judge(const PoseDelta& delta) {
  std::optional<FaultDecision> decision = judge_grossly(delta);
  if (decision) {
    freezes_.interrupt(alarms_.now());
    drifts_.interrupt(alarms_.now());
  } else {
    decision = freezes_.judge(delta, wheels_.speed_mps(delta.time) * period_s_);
  }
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
  if (!decision->is_faulty) gaps_.learn(delta);
  if (!std::isnan(decision->limit_m)) {
    least_.jump_m = std::fmin(decision->limit_m, gaps_.least_jump_m());
    least_.widest_jump_m = std::fmax(least_.widest_jump_m, least_.jump_m);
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
  const auto [middle_end, middle_start] = std::exchange(stamps_, {alarms_.now(), stamps_[0]});
  if (is_held_between_updates(delta) || !std::isfinite(turn_rad + middle + before)) return false;

  const auto [least, most] = std::minmax(before, turn_rad);
  const double step_rad = std::abs(middle - std::clamp(middle, least, most)) * periods;
  const bool is_warming_up = baseline_.yaw_steps.seen_s() < Baseline::kWarmUpEpochs * period_s_;
  const double usual_rad = (is_warming_up ? kGrossStepRad : kLeastStepRad) +
                           kBriskRadps2 * square(periods * period_s_) / 2;
  // Uneven stamps make a turn look abrupt, but then the wheels show the same.
  const std::optional<Pose2> way = wheels_.way(middle_start, middle_end);
  const bool is_driven =
      way && wheels_.knows_turns() && std::abs(middle * periods - way->yaw_rad) < step_rad / 2;
  const bool steps = !is_driven && step_rad > baseline_.yaw_steps.threshold(
                                                  options_.false_alarms_per_hour, usual_rad);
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
  stuck_.interrupt(end);
  turns_rad_ = {kNaN, kNaN};
}

void FaultDetector::finish() {
  gaps_.finish();
  flickers_.close(/*is_over=*/false);
  interrupt(std::nullopt);
}

void FaultDetector::summarize(TrackSummary& summary) const {
  summary.used_wheels = drifts_.has_compared();
  summary.least = least_;
  summary.least.drift_m = drifts_.least_drift_m();
  if (!std::isnan(summary.least.drift_m))
    summary.least.drift_s = Baseline::kDriftEpochs * period_s_;
  if (summary.used_wheels) summary.least.stuck_m = StuckDetector::kLeastWayM;
  summary.baseline_s = baseline_.jumps.seen_s();
  summary.needed_s = Peaks::kBaselineRank * 3600 / options_.false_alarms_per_hour;
}

}  // namespace navmend::track
