#include "navmend/gnss/reckoning.hpp"

#include <algorithm>

namespace navmend::gnss {
namespace {

constexpr float kHabitS = 15;               // In which the speed at the start ceases to matter.
constexpr float kCompassCorrelationS = 10;  // A compass's errors last about this long.
constexpr float kStillTurnRadps = 0.02F;
constexpr float kClearTurnRadps = 0.03F;
constexpr float kSideNoiseM2ps3 = 0.1F;  // Camber and roll, in what is felt sideways.
constexpr float kStopMps = 3;  // A quiet IMU means a stop only if the speed may be this low.
constexpr float kReversingMps = 0.3F;

}  // namespace

float Speed::advance(const Leg& leg, float turn_rad) noexcept {
  const float dt_s = leg.dt_s;
  const float change_mps2 = slope_per_turn_mps2 * turn_rad - tip_bias_mps3 * dt_s;
  const float lost_mps = dt_s * (slope_mps2 + 0.5F * change_mps2);
  const float way_m = (mps - 0.5F * lost_mps) * dt_s + leg.gain_m;
  mps += leg.gain_mps - lost_mps;
  slope_mps2 += leg.tip_mps2 + change_mps2;
  return way_m;
}

Reckoning::Reckoning(const Setup& setup) noexcept
    : now_(setup),
      is_suspect_(setup.faults.has_suspect()),
      may_reverse_(setup.habit_mps < -kReversingMps),
      fused_mps_((setup.sensors & kWheels) != 0 ? setup.speed.mps : setup.habit_mps),
      first_velocity_mps_(velocity_mps()) {}

void Reckoning::advance(const Leg& leg) noexcept {
  const float dt_s = leg.dt_s;
  if (dt_s <= 0) return;
  const SensorSet heard = leg.sensors & now_.sensors;
  is_whole_ = is_whole_ && essential(heard) == essential(now_.sensors);
  is_suspect_ = is_suspect_ || leg.faults.has_suspect();
  now_.faults.raise(leg.faults);
  const bool has_wheels = (heard & kWheels) != 0;
  const bool has_turns = (heard & (kTurnRate | kCompass)) != 0;

  float turn_rad = has_turns ? now_.heading.turn_rad(leg) : 0;
  bool is_still = false;
  if (leg.is_still) {
    const bool is_steady = std::abs(turn_rad) < kStillTurnRadps * dt_s;
    is_still = has_wheels ||
               (is_steady && square(now_.speed.mps) < square(kStopMps) + 9 * now_.doubt.speed);
    if (is_still && is_steady) turn_rad = 0;
  }

  float sensed_m = now_.speed.mps * dt_s;
  float trust = 0;
  if (has_wheels) {
    sensed_m = now_.wheel_scale * leg.wheel_m;
    now_.speed.mps = now_.wheel_scale * leg.last.wheel_mps;
    trust = 1;
  } else if ((heard & kAccelerometer) != 0) {
    sensed_m = follow_accelerometer(leg, turn_rad, is_still);
  }

  if (is_still) {
    fused_mps_ = now_.habit_mps = habit_m2ps2_ = 0;
  } else {
    const float forgotten = dt_s / (dt_s + kHabitS);
    const float drift_mps = (now_.cruise_mps - now_.habit_mps) * forgotten;
    const float habit_m = (now_.habit_mps + 0.5F * drift_mps) * dt_s;
    now_.habit_mps += drift_mps;
    habit_m2ps2_ += (now_.cruise_m2ps2 - habit_m2ps2_) * forgotten;
    if ((heard & (kAccelerometer | kWheels)) == kAccelerometer)
      trust = habit_m2ps2_ / (habit_m2ps2_ + now_.doubt.speed);
    fused_mps_ = now_.habit_mps + trust * (now_.speed.mps - now_.habit_mps);

    // The chord of an arc is shorter than the arc, and points halfway round it.
    const float halfway_rad = 0.5F * turn_rad + (has_turns ? leg.early_turn_rad : 0);
    const Vec2 chord =
        unit(now_.heading.rad + halfway_rad) * std::max(1 - square(turn_rad) * (1.0F / 24), 0.0F);
    sensed_m_ += chord * sensed_m;
    habit_m_ += chord * habit_m;
    fused_m_ += chord * (habit_m + trust * (sensed_m - habit_m));
    moving_s_ += dt_s;
  }
  now_.heading.rad = wrap_angle(now_.heading.rad + turn_rad);
  if ((heard & kTurnRate) != 0 && std::isfinite(leg.compass_rad)) follow_compass(leg);
}

float Reckoning::follow_accelerometer(const Leg& leg, float turn_rad, bool is_still) noexcept {
  const float dt_s = leg.dt_s;
  const float way_m = now_.speed.advance(leg, turn_rad);
  SpeedDoubt& doubt = now_.doubt;
  doubt.speed += dt_s * (dt_s * doubt.slope - 2 * doubt.mixed);
  doubt.mixed -= dt_s * doubt.slope;
  doubt.slope += dt_s * doubt.slope_walk;

  if (is_still) {
    measure_speed(-now_.speed.mps, 1e-3F);
  } else if (now_.speed.mps < 0 && !may_reverse_) {
    measure_speed(-now_.speed.mps, doubt.speed / 4);
    return std::max(way_m, 0.0F);
  } else if (std::abs(turn_rad) > kClearTurnRadps * dt_s) {
    // In a turn, the force to the side tells the speed.
    const float per_rad = 1 / turn_rad;
    const float felt_mps = (leg.side_mps - now_.side_bias_mps2 * dt_s) * per_rad;
    measure_speed(felt_mps - way_m / dt_s, kSideNoiseM2ps3 * dt_s * square(per_rad));
  }
  return way_m;
}

void Reckoning::measure_speed(float surprise_mps, float variance_m2ps2) noexcept {
  SpeedDoubt& doubt = now_.doubt;
  const float inverse = 1 / (doubt.speed + variance_m2ps2);
  const float kept = variance_m2ps2 * inverse;
  const float slope_gain = doubt.mixed * inverse;
  now_.speed.mps += (1 - kept) * surprise_mps;
  now_.speed.slope_mps2 += slope_gain * surprise_mps;
  doubt.slope -= slope_gain * doubt.mixed;
  doubt.speed *= kept;
  doubt.mixed *= kept;
}

void Reckoning::follow_compass(const Leg& leg) noexcept {
  float& variance_rad2 = now_.heading_rad2;
  variance_rad2 += 2 * now_.gyro_bias_rad2ps2 * moving_s_ * leg.dt_s;
  const float weight = variance_rad2 * leg.dt_s;
  const float gain = weight / (weight + leg.compass_rad2 * kCompassCorrelationS);
  now_.heading.rad += gain * wrap_angle(leg.compass_rad - now_.heading.rad);
  variance_rad2 -= gain * variance_rad2;
}

}  // namespace navmend::gnss
