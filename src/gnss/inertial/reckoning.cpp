#include "navmend/gnss/detail/inertial/reckoning.hpp"

#include <algorithm>

namespace navmend::gnss {
namespace {

constexpr float kPriorMemoryS = 15;         // In which the speed at the start ceases to matter.
constexpr float kCompassCorrelationS = 10;  // A compass's errors last about this long.
constexpr float kStillTurnRadps = 0.02F;
constexpr float kClearTurnRadps = 0.03F;
constexpr float kSideNoiseM2ps3 = 0.1F;  // Camber and roll, in the lateral acceleration.
constexpr float kStopMps = 3;  // A quiet IMU means a stop only if the speed may be this low.
constexpr float kReversingMps = 0.3F;

}  // namespace

float Speed::advance(const Preintegration& interval, float turn_rad) noexcept {
  const float dt_s = interval.dt_s;
  const float change_mps2 = slope_per_turn_mps2 * turn_rad - pitch_bias_mps3 * dt_s;
  const float lost_mps = dt_s * (slope_mps2 + 0.5F * change_mps2);
  const float way_m = (mps - 0.5F * lost_mps) * dt_s + interval.gain_m;
  mps += interval.gain_mps - lost_mps;
  slope_mps2 += interval.pitch_mps2 + change_mps2;
  return way_m;
}

Reckoning::Reckoning(const Setup& setup) noexcept
    : now_(setup),
      is_suspect_(setup.faults.has_suspect()),
      may_reverse_(setup.prior_mps < -kReversingMps),
      fused_mps_((setup.sensors & kWheels) != 0 ? setup.speed.mps : setup.prior_mps),
      first_velocity_mps_(velocity_mps()) {}

void Reckoning::advance(const Preintegration& interval) noexcept {
  const float dt_s = interval.dt_s;
  if (dt_s <= 0) return;
  const SensorSet available = interval.sensors & now_.sensors;
  is_complete_ = is_complete_ && essential(available) == essential(now_.sensors);
  is_suspect_ = is_suspect_ || interval.faults.has_suspect();
  now_.faults.raise(interval.faults);
  const bool has_wheels = (available & kWheels) != 0;
  const bool has_turns = (available & (kTurnRate | kCompass)) != 0;

  float turn_rad = has_turns ? now_.heading.turn_rad(interval) : 0;
  bool is_still = false;
  if (interval.is_still) {
    const bool is_steady = std::abs(turn_rad) < kStillTurnRadps * dt_s;
    is_still = has_wheels ||
               (is_steady && square(now_.speed.mps) < square(kStopMps) + 9 * now_.covariance.speed);
    if (is_still && is_steady) turn_rad = 0;
  }

  float sensed_m = now_.speed.mps * dt_s;
  float trust = 0;
  if (has_wheels) {
    sensed_m = now_.wheel_scale * interval.wheel_m;
    now_.speed.mps = now_.wheel_scale * interval.last.wheel_mps;
    trust = 1;
  } else if ((available & kAccelerometer) != 0) {
    sensed_m = follow_accelerometer(interval, turn_rad, is_still);
  }

  if (is_still) {
    fused_mps_ = now_.prior_mps = prior_m2ps2_ = 0;
  } else {
    const float forgotten = dt_s / (dt_s + kPriorMemoryS);
    const float drift_mps = (now_.cruise_mps - now_.prior_mps) * forgotten;
    const float prior_m = (now_.prior_mps + 0.5F * drift_mps) * dt_s;
    now_.prior_mps += drift_mps;
    prior_m2ps2_ += (now_.cruise_m2ps2 - prior_m2ps2_) * forgotten;
    if ((available & (kAccelerometer | kWheels)) == kAccelerometer)
      trust = prior_m2ps2_ / (prior_m2ps2_ + now_.covariance.speed);
    fused_mps_ = now_.prior_mps + trust * (now_.speed.mps - now_.prior_mps);

    // The chord of an arc is shorter than the arc, and points halfway round it.
    const float halfway_rad = 0.5F * turn_rad + (has_turns ? interval.early_turn_rad : 0);
    const Vec2 chord =
        unit(now_.heading.rad + halfway_rad) * std::max(1 - square(turn_rad) * (1.0F / 24), 0.0F);
    sensed_m_ += chord * sensed_m;
    prior_m_ += chord * prior_m;
    fused_m_ += chord * (prior_m + trust * (sensed_m - prior_m));
    moving_s_ += dt_s;
  }
  now_.heading.rad = wrap_angle(now_.heading.rad + turn_rad);
  if ((available & kTurnRate) != 0 && std::isfinite(interval.compass_rad)) follow_compass(interval);
}

float Reckoning::follow_accelerometer(const Preintegration& interval, float turn_rad,
                                      bool is_still) noexcept {
  const float dt_s = interval.dt_s;
  const float way_m = now_.speed.advance(interval, turn_rad);
  SpeedCovariance& covariance = now_.covariance;
  covariance.speed += dt_s * (dt_s * covariance.slope - 2 * covariance.mixed);
  covariance.mixed -= dt_s * covariance.slope;
  covariance.slope += dt_s * covariance.slope_walk;

  if (is_still) {
    measure_speed(-now_.speed.mps, 1e-3F);
  } else if (now_.speed.mps < 0 && !may_reverse_) {
    measure_speed(-now_.speed.mps, covariance.speed / 4);
    return std::max(way_m, 0.0F);
  } else if (std::abs(turn_rad) > kClearTurnRadps * dt_s) {
    // In a turn, the force to the side tells the speed.
    const float per_rad = 1 / turn_rad;
    const float sensed_mps = (interval.side_mps - now_.side_bias_mps2 * dt_s) * per_rad;
    measure_speed(sensed_mps - way_m / dt_s, kSideNoiseM2ps3 * dt_s * square(per_rad));
  }
  return way_m;
}

void Reckoning::measure_speed(float innovation_mps, float variance_m2ps2) noexcept {
  SpeedCovariance& covariance = now_.covariance;
  const float inverse = 1 / (covariance.speed + variance_m2ps2);
  const float kept = variance_m2ps2 * inverse;
  const float slope_gain = covariance.mixed * inverse;
  now_.speed.mps += (1 - kept) * innovation_mps;
  now_.speed.slope_mps2 += slope_gain * innovation_mps;
  covariance.slope -= slope_gain * covariance.mixed;
  covariance.speed *= kept;
  covariance.mixed *= kept;
}

void Reckoning::follow_compass(const Preintegration& interval) noexcept {
  float& variance_rad2 = now_.heading_rad2;
  variance_rad2 += 2 * now_.gyro_bias_rad2ps2 * moving_s_ * interval.dt_s;
  const float weight = variance_rad2 * interval.dt_s;
  const float gain = weight / (weight + interval.compass_rad2 * kCompassCorrelationS);
  now_.heading.rad += gain * wrap_angle(interval.compass_rad - now_.heading.rad);
  variance_rad2 -= gain * variance_rad2;
}

}  // namespace navmend::gnss
