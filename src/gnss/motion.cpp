#include "navmend/gnss/detail/motion.hpp"

#include <algorithm>

namespace navmend::gnss {
namespace {

constexpr float kHeadingMps = 0.05F;  // Slower than this, the heading is kept.

// The running means' memories come in pairs, brief and lasting, and the blend weighs the two.
constexpr std::array<float, 2> kAccelMemoryS = {0.15F, 1.5F};
constexpr std::array<float, 2> kSlipMemoryS = {0.5F, 8};
constexpr std::array<float, 2> kPastMemoryS = {1.5F, 8};
constexpr float kCruiseMemoryS = 100;
constexpr float kLongestCoastS = 6;  // Then the filters of positions have settled.

}  // namespace

void MotionEstimator::check_doppler(const FixStep& step, Vec2 stepped_mps) noexcept {
  constexpr float kMemoryS = 20;
  if (!step.doppler_mps.is_finite() || step.after_gap) return;
  follow(doppler_miss_mps2_, (step.doppler_mps - stepped_mps).norm2(), step.dt_s, kMemoryS);
  follow(stepped_mps2_, stepped_mps.norm2(), step.dt_s, kMemoryS);
  follow(doppler_change_mps2_, (step.doppler_mps - velocity_mps_).norm2(), step.dt_s, kMemoryS);
}

// A scalar Kalman filter weighs the last velocity against the step, by how each usually differs
// from the next Doppler velocity.
void MotionEstimator::coast(const FixStep& step, Vec2 stepped_mps) noexcept {
  filter_positions(step, !is_coasting());
  coasted_s_ += step.dt_s;
  const float variance_m2ps2 = motion_.coasting_m2ps2 + doppler_change_mps2_ + 1e-4F;
  const float gain = variance_m2ps2 / (variance_m2ps2 + doppler_miss_mps2_ + 1e-4F);
  motion_.coasting_m2ps2 = (1 - gain) * variance_m2ps2;
  const Vec2 halfway_mps = motion_.accel_mps2[1] * motion_.heading * (0.5F * step.dt_s);
  // A step's mean shows only half of a steady change, which counts as far as steps are precise.
  const Vec2 innovation_mps = (stepped_mps - velocity_mps_ - halfway_mps) * gain;
  motion_.accel_mps2[0] =
      motion_.accel_mps2[1] + innovation_mps * motion_.heading.conj() * (gain / step.dt_s);
  set_velocity(velocity_mps_ + halfway_mps * 2 + innovation_mps * (1 + gain));
  for (std::size_t i = 0; i < past_mps_.size(); ++i) {
    follow(past_mps_[i], stepped_mps, step.dt_s, std::min(tracked_s_, kPastMemoryS[i]));
  }
}

void MotionEstimator::set_velocity(Vec2 velocity_mps) noexcept {
  velocity_mps_ = velocity_mps;
  motion_.speed_mps = velocity_mps.norm();
  if (motion_.speed_mps > kHeadingMps) motion_.heading = velocity_mps / motion_.speed_mps;
}

LinearMotion MotionEstimator::filter_positions(const FixStep& step, bool is_first) noexcept {
  if (is_first) bank_.add({});  // It has not seen the fixes that came with a velocity.
  bank_.add(step);
  return bank_.line();
}

void MotionEstimator::add(const FixStep& step) noexcept {
  const float dt_s = step.dt_s;
  const Vec2 stepped_mps = step.starts_track() ? Vec2{} : step.move_m / dt_s;
  if (!step.starts_track()) check_doppler(step, stepped_mps);
  const bool had_doppler = uses_doppler_;
  if (had_doppler && !step.doppler_mps.is_finite() && !step.starts_track() && !step.after_gap &&
      coasted_s_ < kLongestCoastS) {
    return coast(step, stepped_mps);
  }
  const bool was_coasting = is_coasting();
  motion_.coasting_m2ps2 = coasted_s_ = 0;
  uses_doppler_ =
      step.doppler_mps.is_finite() && doppler_miss_mps2_ < stepped_mps2_ + square(kUnderWayMps);

  const LinearMotion filtered = uses_doppler_
                                    ? LinearMotion{{}, step.doppler_mps}
                                    : filter_positions(step, had_doppler && !was_coasting);

  const Motion before = motion_;
  const Vec2 before_mps = velocity_mps_;
  if (step.starts_track() || !has_velocity_) {
    set_velocity(uses_doppler_ ? step.doppler_mps : stepped_mps);
    has_velocity_ = uses_doppler_ || !step.starts_track();
    motion_.accel_mps2 = motion_.slip_mps = {};
    motion_.offset_m = {};
    past_mps_.fill(velocity_mps_);
    tracked_s_ = 0;
    return;
  }
  const Vec2 velocity_mps = filtered.velocity_mps;
  set_velocity(velocity_mps);
  motion_.offset_m = filtered.offset_m * motion_.heading.conj();

  const float slower_mps = std::min(motion_.speed_mps, before.speed_mps);
  // A change in where the velocity comes from is no acceleration.
  const bool is_comparable = uses_doppler_ == had_doppler && !was_coasting;
  const Vec2 accel_mps2 = Vec2{motion_.speed_mps - before.speed_mps,
                               cross(before.heading, motion_.heading) * slower_mps} *
                          (is_comparable ? 1 / dt_s : 0);
  Vec2 slip_mps;
  if (is_comparable && !step.after_gap) {
    slip_mps = (stepped_mps - (velocity_mps + before_mps) * 0.5F) * motion_.heading.conj();
  }
  tracked_s_ += dt_s;
  for (std::size_t i = 0; i < past_mps_.size(); ++i) {
    follow(motion_.accel_mps2[i], accel_mps2, dt_s, kAccelMemoryS[i]);
    follow(motion_.slip_mps[i], slip_mps, dt_s, kSlipMemoryS[i]);
    follow(past_mps_[i], stepped_mps, dt_s, std::min(tracked_s_, kPastMemoryS[i]));
  }
  if (motion_.speed_mps > kUnderWayMps) {
    follow(motion_.cruise_mps, motion_.speed_mps, dt_s, std::min(under_way_s_, kCruiseMemoryS));
    under_way_s_ += dt_s;
  }
}

Motion MotionEstimator::motion() const noexcept {
  Motion motion = motion_;
  motion.is_doppler = uses_doppler_;
  for (std::size_t i = 0; i < past_mps_.size(); ++i) {
    motion.past_mps[i] = (past_mps_[i] - velocity_mps_) * motion.heading.conj();
  }
  return motion;
}

}  // namespace navmend::gnss
