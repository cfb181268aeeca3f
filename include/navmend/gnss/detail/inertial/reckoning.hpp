#pragma once

#include "navmend/gnss/detail/inertial/preintegration.hpp"
#include "navmend/gnss/detail/vec2.hpp"

namespace navmend::gnss {

/// A gyro's errors, and the heading that it carries.
struct Heading {
  /// The true turn over an interval.
  [[nodiscard]] float turn_rad(const Preintegration& interval) const noexcept {
    return gyro_scale * interval.turn_rad - gyro_bias_radps * interval.dt_s;
  }

  float rad = 0;
  float gyro_bias_radps = 0;
  float gyro_scale = 1;
  float lag_s = 0;  ///< Of the fixes behind the sensors.
};

/// An accelerometer's errors, and the speed that it carries.
struct Speed {
  /// Returns the way covered.
  float advance(const Preintegration& interval, float turn_rad) noexcept;

  float mps = 0;
  float slope_mps2 = 0;  ///< What the accelerometer reads ahead at a steady speed.
  float pitch_bias_mps3 = 0;
  float slope_per_turn_mps2 = 0;  ///< From an error in the direction of up.
};

/// The covariance of Speed::mps and Speed::slope_mps2, and how fast the slope's variance grows.
struct SpeedCovariance {
  float speed = 0;
  float mixed = 0;
  float slope = 0;
  float slope_walk = 0;
};

/// Dead reckoning from one fix on, with the sensors' errors as they were known at that fix.
///
/// It follows one heading at three speeds: the sensed one, from the wheels or the accelerometer;
/// the prior one, which reverts to the vehicle's usual speed; and their mean, weighted by
/// how far each may be off by then.
class Reckoning {
 public:
  struct Setup {
    SensorSet sensors = 0;  ///< None means that there is no reckoning.
    AidFaults faults;
    Heading heading;
    float heading_rad2 = 0;  ///< The variances of heading and bias say how far to follow a compass.
    float gyro_bias_rad2ps2 = 0;
    Speed speed;
    SpeedCovariance covariance;
    float side_bias_mps2 = 0;
    float wheel_scale = 1;
    float prior_mps = 0;  ///< The speed by the fixes.
    float cruise_mps = 0;
    float cruise_m2ps2 = 0;  ///< The speed's variance about cruise_mps.
  };

  Reckoning() = default;
  explicit Reckoning(const Setup& setup) noexcept;

  void advance(const Preintegration& interval) noexcept;

  [[nodiscard]] SensorSet sensors() const noexcept { return now_.sensors; }

  /// Whether none of the sensors has fallen silent since the start.
  [[nodiscard]] bool is_complete() const noexcept { return is_complete_; }

  /// Says that it starts without a sensor that the trials had.
  void mark_incomplete() noexcept { is_complete_ = false; }

  /// All that were known at the start, or have shown since.
  [[nodiscard]] const AidFaults& faults() const noexcept { return now_.faults; }

  /// Whether an aid has been suspect while it was used.
  [[nodiscard]] bool is_suspect() const noexcept { return is_suspect_; }

  [[nodiscard]] float heading_rad2() const noexcept { return now_.heading_rad2; }
  [[nodiscard]] float moving_s() const noexcept { return moving_s_; }
  [[nodiscard]] float lag_s() const noexcept { return now_.heading.lag_s; }
  [[nodiscard]] Vec2 velocity_mps() const noexcept { return unit(now_.heading.rad) * fused_mps_; }
  [[nodiscard]] Vec2 first_velocity_mps() const noexcept { return first_velocity_mps_; }

  /// The way from the start, at each of the speeds.
  [[nodiscard]] Vec2 sensed_m() const noexcept { return sensed_m_; }
  [[nodiscard]] Vec2 prior_m() const noexcept { return prior_m_; }
  [[nodiscard]] Vec2 fused_m() const noexcept { return fused_m_; }

 private:
  float follow_accelerometer(const Preintegration& interval, float turn_rad,
                             bool is_still) noexcept;
  void measure_speed(float innovation_mps, float variance_m2ps2) noexcept;
  void follow_compass(const Preintegration& interval) noexcept;

  Setup now_;
  bool is_complete_ = true;
  bool is_suspect_ = false;
  bool may_reverse_ = false;
  float moving_s_ = 0;
  float prior_m2ps2_ = 0;
  float fused_mps_ = 0;
  Vec2 first_velocity_mps_;
  Vec2 sensed_m_;
  Vec2 prior_m_;
  Vec2 fused_m_;
};

}  // namespace navmend::gnss
