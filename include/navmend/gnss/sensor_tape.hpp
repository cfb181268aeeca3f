#pragma once

#include <array>
#include <optional>

#include "navmend/core/motion.hpp"
#include "navmend/gnss/leg.hpp"
#include "navmend/gnss/mounting.hpp"
#include "navmend/gnss/residual_check.hpp"

namespace navmend::gnss {

/// Gathers IMU and wheel samples of any rate into moments of about 50 ms, and cuts them into legs
/// at the epochs. Fixes arrive after the samples of their time, so the latest moments wait here.
/// Times are on the clock of the fixes.
class SensorTape {
 public:
  /// Samples before `settled` are taken to belong to the present leg.
  void push(const Imu& imu, Time settled) noexcept;
  void push(const Odometry& odometry, Time settled) noexcept;

  /// Ends the present leg and returns it. Its dt_s is 0 if `time` is not after the last cut.
  Leg cut(Time time) noexcept;

  /// Makes later cuts this much earlier on the tape, as far as it reaches: by 0 to 1 s in all.
  /// Returns the change.
  float delay_by(float change_s) noexcept;

  /// The magnetic field at the last cut, if the leg had the compass bit.
  [[nodiscard]] Vec3 field_ut() const noexcept { return field_ut_; }

  /// Says whether the vehicle stands. A gyro or a compass may then repeat one reading.
  void set_at_rest(bool is_at_rest) noexcept { is_at_rest_ = is_at_rest; }

  [[nodiscard]] bool has_samples() const noexcept { return opened_.has_value(); }
  [[nodiscard]] Mounting& mounting() noexcept { return mounting_; }

 private:
  /// One sensor's mean over the open moment, or its last mean while that is fresh.
  template <class Value>
  class Channel {
   public:
    /// Unless the reading `may_repeat`, a run of equal ones far longer than any before is frozen.
    void add(Value value, Time time, bool may_repeat) noexcept;
    std::optional<Value> close(Time time) noexcept;
    [[nodiscard]] bool is_fresh(Time time) const noexcept;
    [[nodiscard]] bool is_frozen() const noexcept { return is_frozen_; }
    [[nodiscard]] AidFault fault(Time time) const noexcept;

    /// Says that the true value is not the first. One that has never changed is frozen, then.
    void expect_change() noexcept;

   private:
    Value last_{};
    Time changed_;
    int changes_ = 0;
    int repeats_ = 0;
    int most_repeats_ = 0;
    bool is_frozen_ = false;
    Value mean_{};
    int count_ = 0;
    std::optional<Time> heard_;
  };

  struct Moment {
    Time end;
    Rates rates;
    Vec3 field_ut;
    AidFaults faults;
  };

  void close_moment(Time time, Time settled) noexcept;
  void check_rates(Rates& rates, std::optional<float> wheel_radps, float dt_s) noexcept;
  [[nodiscard]] AidFaults faults_at(Time time) const noexcept;
  void play(const Moment& moment, Time until) noexcept;
  void play_oldest() noexcept;

  Channel<Vec3> gyro_radps_;
  Channel<Vec3> accel_mps2_;
  Channel<Vec3> magnetic_ut_;
  Channel<float> wheel_mps_;
  Channel<float> wheel_radps_;
  Channel<float> shake_mps2_;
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

  std::array<Moment, 32> moments_{};
  unsigned oldest_ = 0;
  unsigned count_ = 0;
  Moment newest_{};
  Leg leg_;
  Vec3 field_ut_;
  std::optional<Time> played_;  ///< Where leg_ ends so far.
  std::optional<Time> cut_;
  Duration delay_{};
};

}  // namespace navmend::gnss
