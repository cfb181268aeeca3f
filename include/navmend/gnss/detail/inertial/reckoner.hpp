#pragma once

#include "navmend/gnss/detail/fix_step.hpp"
#include "navmend/gnss/detail/inertial/compass.hpp"
#include "navmend/gnss/detail/inertial/heading_filter.hpp"
#include "navmend/gnss/detail/inertial/sensor_buffer.hpp"
#include "navmend/gnss/detail/inertial/speed_filter.hpp"

namespace navmend::gnss {

/// Learns the sensors' errors while fixes are good, so that a Reckoning can start from any fix.
class Reckoner {
 public:
  [[nodiscard]] SensorBuffer& buffer() noexcept { return buffer_; }

  /// Moves on to an epoch, and returns the preintegrated motion since the last one.
  const Preintegration& advance(Time time) noexcept;

  /// Learns from a trusted fix at that epoch.
  void correct(const FixStep& step, bool use_doppler) noexcept;

  /// Has no sensors until the heading is known.
  [[nodiscard]] Reckoning start() const noexcept;

  /// Those of the last interval, and what the latest fixes have shown.
  [[nodiscard]] AidFaults faults() const noexcept;

  [[nodiscard]] const Preintegration& interval() const noexcept { return interval_; }

 private:
  [[nodiscard]] bool has(SensorSet sensor) const noexcept {
    return (interval_.sensors & sensor) != 0;
  }
  [[nodiscard]] bool wheels_stand() const noexcept;
  [[nodiscard]] bool is_quiet() const noexcept;
  [[nodiscard]] float wheel_scale() const noexcept;
  void read_compass() noexcept;
  void check_wheels_against_accelerometer() noexcept;
  void check_against_fix(float speed_mps, bool is_doppler) noexcept;
  void learn_stillness(float speed_mps) noexcept;
  void learn_wheel_scale(Vec2 move_m) noexcept;
  void learn_axes(float speed_mps, bool after_gap) noexcept;
  void learn_delay() noexcept;

  SensorBuffer buffer_;
  Preintegration interval_;
  HeadingFilter heading_;
  SpeedFilter speed_;
  Compass compass_;
  float last_compass_rad_ = kNaNf;
  float fix_speed_mps_ = kNaNf;  ///< At the last trusted fix; negative in reverse.
  float side_bias_mps2_ = 0;
  float cruise_mps_ = 0;  ///< The mean speed under way, and the variance about it.
  float cruise_m2ps2_ = 4;
  float cruised_s_ = 0;

  float wheel_with_fix_m2ps_ = 0;  ///< Sums for the wheels' scale.
  float wheel_square_m2ps_ = 0;
  float false_stops_ = 0;  ///< The share of the time under way in which the wheels stood.
  float vibration_mps2_ = 0;
  float least_vibration_mps2_ = 0;  ///< Under way.
  float under_way_s_ = 0;

  /// A residual's mean over the last seconds, and whether it is unusual or even gross.
  struct Residual {
    [[nodiscard]] AidFault fault() const noexcept;
    void add(float value, float tolerance, float gross, float dt_s, bool is_moving) noexcept;

    float mean = 0;
    bool is_gross = false;
    ResidualCheck check;
  };
  float mean_speed_mps_ = 0;
  Residual wheels_against_fixes_;
  Residual heading_against_fixes_;
  float wheels_less_inertial_mps_ = 0;
  ResidualCheck wheels_against_accelerometer_;
};

}  // namespace navmend::gnss
