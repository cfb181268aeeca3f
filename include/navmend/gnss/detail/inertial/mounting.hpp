#pragma once

#include "navmend/gnss/detail/inertial/preintegration.hpp"
#include "navmend/gnss/detail/inertial/vec3.hpp"
#include "navmend/gnss/detail/vec2.hpp"

namespace navmend::gnss {

/// Finds how an IMU sits in the vehicle: up is where the mean acceleration points, and ahead is the
/// direction that best explains the accelerations that the fixes show. Without an accelerometer,
/// up is the z axis.
class Mounting {
 public:
  /// Takes the mean readings over `dt_s`, and fills in the inertial rates.
  void project(Vec3 gyro_radps, Vec3 accel_mps2, float dt_s, Rates& rates) noexcept;

  /// Says how the vehicle accelerated, ahead and to the left, since the last call. Not finite if
  /// that is unknown. Returns about how many radians ahead has moved since the last call.
  float learn(Vec2 accel_mps2) noexcept;

  /// Turns the forward axis about.
  void reverse() noexcept;

 private:
  void turn_axes() noexcept;

  Vec3 ahead_ = {1, 0, 0};
  Vec3 left_ = {0, 1, 0};
  Vec3 up_ = {0, 0, 1};
  Rates offsets_;  ///< Keep the rates' biases as they were while the axes turn.

  Vec3 mean_gyro_radps_;
  Vec3 mean_accel_mps2_;
  Vec3 sensed_mps_;  ///< The integral of acceleration since learn().
  float sensed_s_ = 0;
  Vec3 ahead_sum_;
  Vec3 last_ahead_ = ahead_;
  Vec2 mean_observed_mps2_;
  float seen_s_ = 0;
  float since_turn_s_ = 0;
};

}  // namespace navmend::gnss
