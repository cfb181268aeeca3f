#include "navmend/gnss/detail/inertial/mounting.hpp"

#include <algorithm>

namespace navmend::gnss {
namespace {

constexpr float kGravityMps2 = 9.81F;
constexpr float kMountingMemoryS = 300;
constexpr float kTurnEveryS = 1;
constexpr float kLeastUpright = 0.7F;  // The cosine of 45 degrees. No vehicle leans that far.

}  // namespace

void Mounting::project(Vec3 gyro_radps, Vec3 accel_mps2, float dt_s, Rates& rates) noexcept {
  follow(mean_gyro_radps_, gyro_radps, dt_s, seen_s_);
  follow(mean_accel_mps2_, accel_mps2, dt_s, seen_s_);
  sensed_mps_ += accel_mps2 * dt_s;
  sensed_s_ += dt_s;
  since_turn_s_ += dt_s;
  if (seen_s_ == 0 || since_turn_s_ >= kTurnEveryS) turn_axes();
  seen_s_ = std::min(seen_s_ + dt_s, kMountingMemoryS);

  rates.turn_radps = dot(gyro_radps, up_) - offsets_.turn_radps;
  rates.ahead_mps2 = dot(accel_mps2, ahead_) - offsets_.ahead_mps2;
  rates.side_mps2 = dot(accel_mps2, left_) - offsets_.side_mps2;
  rates.pitch_mps3 = -kGravityMps2 * dot(gyro_radps, left_) - offsets_.pitch_mps3;
}

void Mounting::turn_axes() noexcept {
  since_turn_s_ = 0;
  const Vec3 up = normalized(mean_accel_mps2_, up_);
  const Vec3 any_left = normalized(cross(up, ahead_), left_);
  const Vec3 left = normalized(cross(up, ahead_sum_), any_left);
  const Vec3 ahead = cross(left, up);
  if (seen_s_ > 0) {
    offsets_.turn_radps += dot(mean_gyro_radps_, up - up_);
    offsets_.ahead_mps2 += dot(mean_accel_mps2_, ahead - ahead_);
    offsets_.side_mps2 += dot(mean_accel_mps2_, left - left_);
    offsets_.pitch_mps3 -= kGravityMps2 * dot(mean_gyro_radps_, left - left_);
  }
  ahead_ = ahead;
  left_ = left;
  up_ = up;
}

void Mounting::reverse() noexcept {
  ahead_sum_ = ahead_sum_ * -1;
  mean_observed_mps2_ = mean_observed_mps2_ * -1;
}

float Mounting::learn(Vec2 accel_mps2) noexcept {
  const Vec3 sensed_mps = sensed_mps_ - mean_accel_mps2_ * sensed_s_;
  if (accel_mps2.is_finite()) {
    follow(mean_observed_mps2_, accel_mps2, sensed_s_, seen_s_ + kTurnEveryS / 10);
    const Vec2 observed_mps2 = accel_mps2 - mean_observed_mps2_;
    ahead_sum_ += sensed_mps * observed_mps2.x + cross(sensed_mps, up_) * observed_mps2.y -
                  ahead_sum_ * (sensed_s_ / (sensed_s_ + kMountingMemoryS));
  }
  if (sensed_s_ > 0.5F && dot(normalized(sensed_mps_, up_), up_) < kLeastUpright) *this = {};
  sensed_mps_ = {};
  sensed_s_ = 0;
  const Vec3 moved = ahead_ - last_ahead_;
  last_ahead_ = ahead_;
  return std::abs(moved.x) + std::abs(moved.y) + std::abs(moved.z);
}

}  // namespace navmend::gnss
