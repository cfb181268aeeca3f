#pragma once

#include <array>
#include <optional>

#include "navmend/core/motion.hpp"
#include "navmend/gnss/detail/inertial/mounting.hpp"
#include "navmend/gnss/detail/inertial/preintegration.hpp"
#include "navmend/gnss/detail/inertial/residual_check.hpp"
#include "navmend/gnss/detail/inertial/sensor_channel.hpp"

namespace navmend::gnss {

/// Gathers IMU and wheel samples of any rate into bins of about 50 ms, and preintegrates those from
/// epoch to epoch. Fixes arrive after the samples of their time, so the latest bins wait here.
/// Times are on the clock of the fixes.
class SensorBuffer {
 public:
  /// Samples before `settled` are taken to belong to the present interval.
  void push(const Imu& imu, Time settled) noexcept;
  void push(const Odometry& odometry, Time settled) noexcept;

  /// Ends the present interval and returns it. Its dt_s is 0 if `time` is not after the last cut.
  Preintegration cut(Time time) noexcept;

  /// Makes later cuts this much earlier in the buffer, as far as it reaches: by 0 to 1 s in all.
  /// Returns the change.
  float delay_by(float change_s) noexcept;

  /// The magnetic field at the last cut, if the interval had the compass bit.
  [[nodiscard]] Vec3 field_ut() const noexcept { return field_ut_; }

  /// Says whether the vehicle stands. A gyro or a compass may then repeat one reading.
  void set_at_rest(bool is_at_rest) noexcept { is_at_rest_ = is_at_rest; }

  [[nodiscard]] bool has_samples() const noexcept { return opened_.has_value(); }
  [[nodiscard]] Mounting& mounting() noexcept { return mounting_; }

 private:
  struct Bin {
    Time end;
    Rates rates;
    Vec3 field_ut;
    AidFaults faults;
  };

  void close_bin(Time time, Time settled) noexcept;
  void check_rates(Rates& rates, std::optional<float> wheel_radps, float dt_s) noexcept;
  [[nodiscard]] AidFaults faults_at(Time time) const noexcept;
  void play(const Bin& bin, Time until) noexcept;
  void play_oldest() noexcept;

  SensorChannel<Vec3> gyro_radps_;
  SensorChannel<Vec3> accel_mps2_;
  SensorChannel<Vec3> magnetic_ut_;
  SensorChannel<float> wheel_mps_;
  SensorChannel<float> wheel_radps_;
  SensorChannel<float> vibration_mps2_;
  std::optional<Vec3> last_accel_mps2_;
  std::optional<Odometry> last_odometry_;
  std::optional<Time> opened_;
  Mounting mounting_;

  bool is_at_rest_ = false;
  float gyro_less_wheels_radps_ = 0;  ///< The lasting mean, which is the gyro's bias.
  float turn_residual_radps_ = 0;     ///< The recent mean, less that.
  float compared_s_ = 0;
  ResidualCheck gyro_against_wheels_;
  StepCheck turn_steps_;
  StepCheck wheel_steps_;

  std::array<Bin, 32> bins_{};
  unsigned oldest_ = 0;
  unsigned count_ = 0;
  Bin newest_{};
  Preintegration interval_;
  Vec3 field_ut_;
  std::optional<Time> played_;  ///< Where interval_ ends so far.
  std::optional<Time> cut_;
  Duration delay_{};
};

}  // namespace navmend::gnss
