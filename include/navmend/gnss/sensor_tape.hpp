#pragma once

#include <array>
#include <optional>

#include "navmend/core/motion.hpp"
#include "navmend/gnss/leg.hpp"
#include "navmend/gnss/mounting.hpp"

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

  [[nodiscard]] bool has_samples() const noexcept { return opened_.has_value(); }
  [[nodiscard]] Mounting& mounting() noexcept { return mounting_; }

 private:
  /// One sensor's mean over the open moment, or its last mean while that is fresh.
  template <class Value>
  class Channel {
   public:
    void add(Value value, Time time) noexcept;
    std::optional<Value> close(Time time) noexcept;
    [[nodiscard]] bool is_fresh(Time time) const noexcept;

   private:
    Value mean_{};
    int count_ = 0;
    std::optional<Time> heard_;
  };

  struct Moment {
    Time end;
    Rates rates;
    Vec3 field_ut;
  };

  void close_moment(Time time, Time settled) noexcept;
  void play(const Moment& moment, Time until) noexcept;
  void play_oldest() noexcept;

  Channel<Vec3> gyro_radps_;
  Channel<Vec3> accel_mps2_;
  Channel<Vec3> magnetic_ut_;
  Channel<float> shake_mps2_;
  Channel<float> wheel_mps_;
  Channel<float> wheel_radps_;
  std::optional<Vec3> last_accel_mps2_;
  std::optional<Odometry> last_odometry_;
  std::optional<Time> opened_;
  Mounting mounting_;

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
