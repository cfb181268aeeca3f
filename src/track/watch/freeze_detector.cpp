#include "track/watch/freeze_detector.hpp"

#include <algorithm>

namespace navmend::track {

std::optional<FaultDecision> FreezeDetector::judge(const PoseDelta& delta, double wheel_stride_m) {
  if (delta.repeats()) {
    if (!hold_ && was_under_way()) {
      hold_ = {delta.from, (strides_m_[0] + strides_m_[1]) / 2, 0, 0, std::nullopt};
    }
    if (!hold_ && changing_epochs_ == 0) ++baseline_.resting_epochs;
    changing_epochs_ = 0;
    return hold_ ? std::optional(go_on(delta, wheel_stride_m)) : std::nullopt;
  }
  if (hold_) return release(delta);

  std::copy_backward(strides_m_.begin(), strides_m_.end() - 1, strides_m_.end());
  strides_m_[0] = delta.stride().norm();
  changing_epochs_ = std::min(changing_epochs_ + 1, 1000);
  const double longest_m = *std::max_element(strides_m_.begin(), strides_m_.end());
  constexpr double kSpinRadps = 0.1;  // A robot that turns on the spot is not at rest.
  const bool spins = std::abs(delta.turn_rad) > kSpinRadps * delta.periods * period_s_;
  if (strides_m_[0] > 0 && longest_m < baseline_.p99_residual_m() / 2 && !spins)
    ++baseline_.jittering_epochs;
  baseline_.repeats.observe(0, delta.periods * period_s_);
  return std::nullopt;
}

void FreezeDetector::interrupt(std::optional<Time> end) {
  if (hold_ && hold_->alarm) alarms_.settle(*hold_->alarm, end);
  hold_.reset();
  changing_epochs_ = 0;
}

bool FreezeDetector::jitters_at_rest() const {
  constexpr int kLeastJitteringEpochs = 8;
  return baseline_.jittering_epochs > kLeastJitteringEpochs + 4 * baseline_.resting_epochs;
}

bool FreezeDetector::was_under_way() const {
  // A pose that is sent more often than it changes, or is coarsely rounded, repeats all the time.
  constexpr int kLeastChangingEpochs = 8;
  const double lately_m = (strides_m_[0] + strides_m_[1] + strides_m_[2]) / 3;

  // A correction may have lengthened any one stride. Noise may have shortened it, unless the pose
  // is known to be calm enough to rest.
  const auto [shorter_m, longer_m] = std::minmax(strides_m_[2], strides_m_[3]);
  const double earlier_m = std::clamp(strides_m_[4], shorter_m, longer_m);
  const double last_m = std::min(strides_m_[0], strides_m_[1]);
  const bool rests = baseline_.resting_epochs > kLeastChangingEpochs;
  const double noise_m = rests ? 0 : 3 * baseline_.recent_residual_m;
  // A slow robot can stop within so small a part of a period that its last stride is nearly whole.
  constexpr double kShortfall = 0.15;
  const double sudden_m = 2 * kShortfall * options_.max_braking_mps2 * square(period_s_);
  const bool slowed =
      last_m < (1 - kShortfall) * earlier_m - noise_m || (rests && last_m < sudden_m);
  return changing_epochs_ >= kLeastChangingEpochs && (!slowed || jitters_at_rest()) &&
         lately_m > std::max(baseline_.p99_residual_m(), options_.min_jump_m) / 2;
}

FaultDecision FreezeDetector::go_on(const PoseDelta& delta, double wheel_stride_m) {
  Hold& hold = *hold_;
  hold.periods += delta.periods;
  ++hold.epochs;
  const double behind_m = hold.stride_m * hold.periods;
  const double usual_epochs = baseline_.repeats.recurring(options_.false_alarms_per_hour);
  if (hold.alarm) {
    hold.alarm->size_m +=
        (std::isfinite(wheel_stride_m) ? wheel_stride_m : hold.stride_m) * delta.periods;
  } else if (wheel_stride_m < hold.stride_m / 10 && !jitters_at_rest()) {
    hold_.reset();  // It really has stopped dead.
  } else if (hold.epochs > std::max(1.0, usual_epochs)) {
    hold.alarm = alarms_.raise(AlarmKind::kFreeze, behind_m);
  }
  return FaultDecision::fault();
}

FaultDecision FreezeDetector::release(const PoseDelta& delta) {
  constexpr int kLongestUsualEpochs = 10;
  const Hold hold = *std::exchange(hold_, std::nullopt);
  if (hold.epochs <= kLongestUsualEpochs && (!hold.alarm || options_.trusts_poses)) {
    baseline_.repeats.observe(hold.epochs, hold.periods * period_s_);
  }
  if (!hold.alarm) return FaultDecision::fault({{hold.from, delta.move}});

  // A pose that catches up shows how far behind it was.
  Alarm alarm = *hold.alarm;
  if (delta.stride().norm() > 2 * hold.stride_m) {
    alarm.size_m = delta.move.norm() * hold.periods / (hold.periods + delta.periods);
  }
  alarms_.settle(alarm, alarms_.now());
  return FaultDecision::fault_and_restart();
}

}  // namespace navmend::track
