#include "navmend/gnss/detail/gate.hpp"

#include <algorithm>

namespace navmend::gnss {
namespace {

constexpr float kHardAccelMps2 = 5;  // Hard braking or cornering, kept up.
constexpr float kSpeedGainMps = 10;  // The most that the mean speed rises over a long gap.
constexpr float kTopSpeedMps = 100;  // For a track with no velocity yet.
constexpr float kStampSlipS = 0.5F;  // Stamps in whole seconds, or taken on arrival.
constexpr float kLeastJumpM = 3;     // Smaller jumps are ordinary multipath.
constexpr float kNoiseFactor = 8;    // Misses have long tails.
constexpr float kNoiseMemory = 20;   // In fixes.
constexpr float kVelocityMemoryS = 0.3F;
// After such a gap, the old velocity tells nothing and trust starts anew.
constexpr float kLongGapS = 2.5F;
constexpr float kPatienceSPerM = 0.05F;
constexpr float kMostLastingM = 150;  // A larger jump is always suspect at first.
constexpr float kLastingMemoryS = 600;
constexpr float kLeastStaleM = 0.5F;
constexpr float kStaleResolutions = 3;

}  // namespace

float Gate::Track::miss_m(const FixStep& step) const noexcept {
  const Vec2 moved_m = step.move_m - at_m;
  if (!velocity_mps.is_finite()) return moved_m.norm();
  return (moved_m - velocity_mps * seconds(step.time - time)).norm();
}

float Gate::Track::reach_m(const FixStep& step) const noexcept {
  const float dt_s = seconds(step.time - time);
  if (!velocity_mps.is_finite()) return kTopSpeedMps * dt_s;
  const float speed_mps = velocity_mps.norm();
  const float turned_back_m = (2 * speed_mps + kSpeedGainMps) * dt_s;
  return speed_mps * kStampSlipS + std::min(0.5F * kHardAccelMps2 * dt_s * dt_s, turned_back_m);
}

// Positions give the velocity from the second fix on, so that a wrong speed or course cannot
// make good fixes suspect.
void Gate::Track::extend(const FixStep& step) noexcept {
  const float dt_s = seconds(step.time - time);
  const Vec2 stepped_mps = (step.move_m - at_m) / dt_s;
  if (!velocity_mps.is_finite()) velocity_mps = stepped_mps;
  follow(velocity_mps, stepped_mps, dt_s, kVelocityMemoryS);
  time = step.time;
  at_m = step.move_m;
}

FixStatus Gate::classify(const FixStep& step, bool repeats) noexcept {
  last_miss_ = {};
  if (!repeats) changed_ = step.time;
  if (step.starts_track()) {
    trusted_ = {step.time, step.time, {}, step.doppler_mps};
    has_candidate_ = false;
    return FixStatus::kTrusted;
  }
  if (repeats && is_stale(step)) return FixStatus::kStale;

  const float slack_m = kLeastJumpM + kNoiseFactor * noise_m_;
  const float miss_m = trusted_.miss_m(step);
  const bool follows_candidate =
      has_candidate_ &&
      candidate_.miss_m(step) < std::min(miss_m, slack_m + candidate_.reach_m(step));
  if (follows_candidate || miss_m > slack_m + trusted_.reach_m(step)) {
    return follow_candidate(step, follows_candidate, miss_m);
  }

  if (!step.after_gap && trusted_.velocity_mps.is_finite()) {
    last_miss_ = {miss_m, miss_m > kNoiseFactor * noise_m_};
    follow(noise_m_, miss_m, 1, kNoiseMemory);
  }
  if (has_candidate_) lasting_jump_m_ = 0;
  follow(lasting_jump_m_, 0.0F, step.dt_s, kLastingMemoryS);
  if (!repeats) resolution_m_ = std::min(resolution_m_, step.move_m.norm());
  trusted_.extend(step);
  if (step.after_gap && step.dt_s > kLongGapS)
    trusted_ = {step.time, step.time, {}, step.doppler_mps};
  return trust(step, FixStatus::kTrusted);
}

bool Gate::is_stale(const FixStep& step) const noexcept {
  const float frozen_s = seconds(step.time - changed_);
  const float least_m = std::max(kLeastStaleM, kStaleResolutions * resolution_m_);
  if (step.doppler_mps.is_finite()) {
    // Receivers pin the position at rest while a slight speed remains.
    const float speed_mps = step.doppler_mps.norm();
    return speed_mps > 1 && speed_mps * frozen_s > least_m;
  }
  // With no speed to tell, the robot must have been too fast to stop on the spot.
  const float speed_mps = trusted_.velocity_mps.norm();
  const float stopping_m = speed_mps * speed_mps / (2 * kHardAccelMps2);
  return std::min(stopping_m, speed_mps * frozen_s) > least_m && frozen_s <= max_distrust_s_;
}

FixStatus Gate::trust(const FixStep& step, FixStatus status) noexcept {
  trusted_.time = step.time;
  trusted_.at_m = {};
  has_candidate_ = false;
  return status;
}

FixStatus Gate::follow_candidate(const FixStep& step, bool follows_candidate,
                                 float miss_m) noexcept {
  if (!has_candidate_) suspect_since_ = step.time;
  has_candidate_ = true;
  if (follows_candidate) {
    candidate_.extend(step);
  } else {
    candidate_ = {step.time, step.time, step.move_m, kNoVec2};
    jump_m_ = miss_m;
  }
  const float patience_s =
      std::min(kPatienceSPerM * jump_m_, seconds(trusted_.time - trusted_.since));
  if (jump_m_ > lasting_jump_m_ && seconds(step.time - candidate_.since) <= patience_s &&
      seconds(step.time - suspect_since_) < max_distrust_s_) {
    return FixStatus::kJump;
  }
  trusted_ = candidate_;
  lasting_jump_m_ = std::clamp(3 * jump_m_, lasting_jump_m_, kMostLastingM);
  return trust(step, FixStatus::kRestart);
}

}  // namespace navmend::gnss
