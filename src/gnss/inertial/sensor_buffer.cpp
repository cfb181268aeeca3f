#include "navmend/gnss/detail/inertial/sensor_buffer.hpp"

#include <algorithm>

#include "navmend/gnss/detail/fix_step.hpp"

namespace navmend::gnss {
namespace {

constexpr Duration kBin = std::chrono::milliseconds(48);

// No sensor on a vehicle reads more. A reading beyond is a fault, or NaN.
constexpr float kMostTurnRadps = 40;
constexpr float kMostAccelMps2 = 200;
constexpr float kMostFieldUt = 1e6F;
constexpr float kMostWheelMps = 150;

constexpr float kBriskTurnRadps = 0.1F;
constexpr float kGyroBiasMemoryS = 60;
constexpr float kTurnResidualMemoryS = 1;
constexpr float kTurnToleranceRadps = 0.01F;

// A reading may step by this much, and by what these rates of change give between two readings.
constexpr float kWheelStepShare = 0.03F;
constexpr float kWheelStepMps2 = 1;
constexpr float kTurnStepRadps2 = 0.7F;

std::optional<Vec3> plausible(const std::array<float, 3>& reading, float most) noexcept {
  for (const float value : reading) {
    if (!(std::abs(value) < most)) return std::nullopt;
  }
  return Vec3{reading[0], reading[1], reading[2]};
}

/// Speed ahead and yaw rate. Some drivers fill in only the pose, and leave these NaN or zero.
Vec2 twist_of(const Odometry& now, const std::optional<Odometry>& before) noexcept {
  Vec2 twist = {static_cast<float>(now.wheel_speed_mps), static_cast<float>(now.yaw_rate_radps)};
  if (std::abs(twist.x) > 0 || !before || now.time <= before->time ||
      now.time - before->time > kFresh)
    return twist;
  const float per_s = 1 / seconds(now.time - before->time);
  const Vec2 moved_m = {static_cast<float>(now.x_m - before->x_m),
                        static_cast<float>(now.y_m - before->y_m)};
  const float speed_mps = dot(moved_m, unit(static_cast<float>(now.yaw_rad))) * per_s;
  if (!std::isfinite(speed_mps)) return twist;
  return {speed_mps, wrap_angle(static_cast<float>(now.yaw_rad - before->yaw_rad)) * per_s};
}

}  // namespace

void SensorBuffer::push(const Imu& imu, Time settled) noexcept {
  const std::optional<Vec3> gyro_radps = plausible(imu.gyro_radps, kMostTurnRadps);
  if (gyro_radps) gyro_radps_.add(*gyro_radps, imu.time, is_at_rest_);
  if (const std::optional<Vec3> accel_mps2 = plausible(imu.accel_mps2, kMostAccelMps2)) {
    const Vec3 change = *accel_mps2 - last_accel_mps2_.value_or(*accel_mps2);
    vibration_mps2_.add(std::abs(change.x) + std::abs(change.y) + std::abs(change.z), imu.time,
                        /*may_repeat=*/true);
    // A frozen accelerometer does not shake, so only the wheels can say that it is at rest.
    accel_mps2_.add(*accel_mps2, imu.time, is_at_rest_ && wheel_mps_.is_fresh(imu.time));
    last_accel_mps2_ = accel_mps2;
  }
  if (const std::optional<Vec3> field_ut = plausible(imu.mag_ut, kMostFieldUt)) {
    magnetic_ut_.add(*field_ut, imu.time, is_at_rest_);
  }
  // The gyro sets the pace where there is one, since its timing matters most.
  if (gyro_radps || !gyro_radps_.is_fresh(imu.time)) close_bin(imu.time, settled);
}

void SensorBuffer::push(const Odometry& odometry, Time settled) noexcept {
  const Vec2 twist = twist_of(odometry, last_odometry_);
  const float dt_s = last_odometry_ ? seconds(odometry.time - last_odometry_->time) : 0;
  last_odometry_ = odometry;
  const bool stands = twist.x == 0;
  if (std::abs(twist.x) < kMostWheelMps) {
    wheel_mps_.add(twist.x, odometry.time, stands);
    // Stamps come in bursts, so a short interval is not believed.
    const float step_mps =
        kWheelStepShare * std::abs(twist.x) + kWheelStepMps2 * std::max(dt_s, seconds(kBin));
    wheel_steps_.add(twist.x, step_mps, std::clamp(dt_s, 0.0F, 1.0F));
  }
  if (std::abs(twist.y) < kMostTurnRadps) {
    wheel_radps_.add(twist.y, odometry.time, stands);
    if (std::abs(twist.y) > kBriskTurnRadps) gyro_radps_.expect_change();
  }
  if (!gyro_radps_.is_fresh(odometry.time)) close_bin(odometry.time, settled);
}

void SensorBuffer::close_bin(Time time, Time settled) noexcept {
  if (!opened_ || *opened_ - time > kFresh) opened_ = time;
  const Duration span = time - *opened_;
  if (span < kBin) return;
  opened_ = time;

  Bin bin = {time, {}, {}, {}};
  Rates& rates = bin.rates;
  const auto close_unless_frozen = [time](SensorChannel<Vec3>& channel) {
    const std::optional<Vec3> mean = channel.close(time);
    return channel.is_frozen() ? std::nullopt : mean;
  };
  const std::optional<Vec3> gyro_radps = close_unless_frozen(gyro_radps_);
  const std::optional<Vec3> accel_mps2 = close_unless_frozen(accel_mps2_);
  const std::optional<Vec3> field_ut = close_unless_frozen(magnetic_ut_);
  const std::optional<float> wheel_mps = wheel_mps_.close(time);
  const std::optional<float> wheel_radps = wheel_radps_.close(time);
  rates.vibration_mps2 = vibration_mps2_.close(time).value_or(0);
  if (span < kFresh) {
    if (gyro_radps || accel_mps2) {
      mounting_.project(gyro_radps.value_or(Vec3{}), accel_mps2.value_or(Vec3{}), seconds(span),
                        rates);
    }
    rates.wheel_mps = wheel_mps.value_or(0);
    rates.sensors = (gyro_radps ? kGyro : 0) | (gyro_radps || wheel_radps ? kTurnRate : 0) |
                    (accel_mps2 ? kAccelerometer : 0) | (field_ut ? kCompass : 0) |
                    (wheel_mps ? kWheels : 0);
    bin.field_ut = field_ut.value_or(Vec3{});
    check_rates(rates, wheel_radps, seconds(span));
  }
  bin.faults = faults_at(time);

  if (count_ == bins_.size()) play_oldest();
  newest_ = bins_[(oldest_ + count_++) % bins_.size()] = bin;
  while (count_ > 0 && bins_[oldest_].end < settled - delay_) play_oldest();
}

// The wheels' yaw rate stands in for the gyro with the gyro's bias, which the filters have learnt.
void SensorBuffer::check_rates(Rates& rates, std::optional<float> wheel_radps,
                               float dt_s) noexcept {
  const bool has_gyro = (rates.sensors & kGyro) != 0;
  const bool has_both = has_gyro && wheel_radps;
  if (!has_gyro) rates.turn_radps = wheel_radps ? *wheel_radps + gyro_less_wheels_radps_ : 0;
  float residual_radps = 0;
  if (has_both) {
    const float apart_radps = rates.turn_radps - *wheel_radps;
    if (!gyro_against_wheels_.fails())
      follow(gyro_less_wheels_radps_, apart_radps, dt_s, compared_s_);
    compared_s_ = std::min(compared_s_ + dt_s, kGyroBiasMemoryS);
    residual_radps = apart_radps - gyro_less_wheels_radps_;
  }
  follow(turn_residual_radps_, residual_radps, dt_s, kTurnResidualMemoryS);
  gyro_against_wheels_.add(turn_residual_radps_, kTurnToleranceRadps, dt_s);
  // A step that both sensors show is the vehicle's own.
  turn_steps_.add(rates.turn_radps, has_both ? kMostTurnRadps : kTurnStepRadps2 * dt_s, dt_s);
}

AidFaults SensorBuffer::faults_at(Time time) const noexcept {
  AidFaults faults;
  faults.raise(Aid::kGyro, gyro_radps_.fault(time));
  faults.raise(Aid::kAccelerometer, accel_mps2_.fault(time));
  faults.raise(Aid::kCompass, magnetic_ut_.fault(time));
  const bool has_gyro = gyro_radps_.is_fresh(time) && !gyro_radps_.is_frozen();
  if (wheel_mps_.fault(time) == AidFault::kSilent) faults.raise(Aid::kWheels, AidFault::kSilent);
  if (wheel_mps_.is_frozen() || (!has_gyro && wheel_radps_.is_frozen()))
    faults.raise(Aid::kWheels, AidFault::kRepeats);
  if (wheel_steps_.fails()) faults.raise(Aid::kWheels, AidFault::kSteps);
  if (turn_steps_.fails()) faults.raise(has_gyro ? Aid::kGyro : Aid::kWheels, AidFault::kSteps);
  if (gyro_against_wheels_.fails()) faults.raise(Aid::kGyro, AidFault::kDiffersFromAid);
  return faults;
}

void SensorBuffer::play(const Bin& bin, Time until) noexcept {
  if (played_ && until != *played_) interval_.extend(bin.rates, seconds(until - *played_));
  played_ = until;
  field_ut_ = bin.field_ut;
  interval_.faults.raise(bin.faults);
}

void SensorBuffer::play_oldest() noexcept {
  const Bin& bin = bins_[oldest_];
  if (!played_ || bin.end > *played_) play(bin, bin.end);
  oldest_ = (oldest_ + 1) % bins_.size();
  --count_;
}

float SensorBuffer::delay_by(float change_s) noexcept {
  constexpr Duration kMostDelay = std::chrono::seconds(1);
  const Duration before = delay_;
  const Duration change = std::chrono::microseconds(static_cast<std::int32_t>(change_s * 1e6F));
  delay_ = std::clamp(delay_ + change, Duration{}, kMostDelay);
  return seconds(delay_ - before);
}

Preintegration SensorBuffer::cut(Time time) noexcept {
  time -= delay_;
  if (cut_ && time <= *cut_) return {};
  while (count_ > 0 && bins_[oldest_].end <= time) play_oldest();
  if (played_ && time < *played_) {
    play({time, interval_.last, field_ut_, {}}, time);
  } else if (count_ > 0) {
    play(bins_[oldest_], time);
  } else {
    play(time - newest_.end < kFresh ? newest_ : Bin{time, {}, {}, faults_at(time)}, time);
  }
  cut_ = time;
  Preintegration interval = interval_;
  if (interval.dt_s > 0)
    interval.early_turn_rad = interval.turn_rad_s / interval.dt_s - 0.5F * interval.turn_rad;
  interval_ = {};
  return interval;
}

}  // namespace navmend::gnss
