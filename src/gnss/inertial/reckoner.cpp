#include "navmend/gnss/detail/inertial/reckoner.hpp"

#include <algorithm>

namespace navmend::gnss {
namespace {

constexpr float kClearlyMovingMps = 0.3F;
constexpr float kStillWheelMps = 0.005F;
constexpr float kMostFalseStops = 0.2F;  // Wheels that stand more often under way are broken.
constexpr float kFalseStopMemoryS = 10;

// An IMU is at rest when it shakes clearly less than it does in the calmest driving.
constexpr float kStillVibrationShare = 0.7F;
constexpr float kVibrationRiseS = 30;
constexpr float kVibrationCap =
    2;  // So that a stretch of cobbles does not raise the level for long.
constexpr float kVibrationFallS = 1;
constexpr float kVibrationSpanS = 0.7F;
constexpr float kLeastUnderWayS = 10;

constexpr float kCruiseS = 100;
constexpr float kCruisePriorS = 2;
constexpr float kWheelMemoryS = 200;
constexpr float kWheelPriorM2ps = 20;  // The scale starts at 1, as if 20 m had shown that.
constexpr float kSideMemoryS = 20;
constexpr float kCompassHeadingRad2 = 0.02F;  // The compass learns only from a heading this good.
constexpr float kDelaySlew = 0.1F;            // Seconds per second.

constexpr float kResidualMemoryS = 1.5F;
constexpr float kWheelTolerance = 0.02F;  // Shares of the speed.
constexpr float kGrossWheelError = 0.15F;
constexpr float kHeadingToleranceRad = 0.02F;
constexpr float kGrossHeadingErrorRad = 0.1F;
constexpr float kGrossPeaks = 3;  // A gross error is those, and so many usual peaks.
constexpr float kCreepingMps = 0.1F;
constexpr float kInertialToleranceMps = 0.1F;

}  // namespace

const Preintegration& Reckoner::advance(Time time) noexcept {
  interval_ = buffer_.cut(time);
  if (interval_.dt_s <= 0) return interval_;
  if (has(kWheels) && false_stops_ > kMostFalseStops) {
    interval_.sensors &= has(kGyro) ? ~kWheels : ~(kWheels | kTurnRate);
    interval_.faults.raise(Aid::kWheels, AidFault::kContradictsFixes);
  }
  if (has(kCompass) && compass_.is_ready()) read_compass();
  follow(vibration_mps2_, interval_.vibration_mps / interval_.dt_s, interval_.dt_s,
         std::max(kVibrationSpanS - interval_.dt_s, 0.0F));
  interval_.is_still = has(kWheels) ? wheels_stand() : has(kAccelerometer) && is_quiet();
  heading_.advance(interval_);
  if (has(kAccelerometer)) speed_.advance(interval_, heading_.turn_rad());
  check_wheels_against_accelerometer();
  const bool is_parked = std::abs(fix_speed_mps_) < kClearlyMovingMps && !has(kWheels);
  buffer_.set_at_rest(interval_.is_still || is_parked);
  return interval_;
}

// The inertial speed drifts in an outage, so only a change in the difference counts.
void Reckoner::check_wheels_against_accelerometer() noexcept {
  if (!has(kWheels) || !has(kAccelerometer) || !heading_.is_known()) return;
  if (drops_aid(interval_.faults[Aid::kGyro]))
    return;  // Only it can tell pitching from acceleration.
  const float apart_mps = wheel_scale() * interval_.last.wheel_mps - speed_.speed_mps();
  wheels_against_accelerometer_.add(apart_mps - wheels_less_inertial_mps_, kInertialToleranceMps,
                                    interval_.dt_s);
  follow(wheels_less_inertial_mps_, apart_mps, interval_.dt_s, kResidualMemoryS);
  if (wheels_against_accelerometer_.fails())
    interval_.faults.raise(Aid::kWheels, AidFault::kDiffersFromAid);
}

void Reckoner::Residual::add(float value, float tolerance, float gross, float dt_s,
                             bool is_moving) noexcept {
  follow(mean, value, dt_s, kResidualMemoryS);
  // At rest, nothing is to be learnt of the usual residual, nor forgotten.
  if (!is_moving && !check.fails()) return;
  check.add(mean, tolerance, dt_s);
  is_gross =
      check.fails() && (is_gross || std::abs(mean) > gross + kGrossPeaks * check.usual_peak());
}

AidFault Reckoner::Residual::fault() const noexcept {
  if (!check.fails()) return AidFault::kNone;
  return is_gross ? AidFault::kContradictsFixes : AidFault::kDiffersFromFixes;
}

void Reckoner::check_against_fix(float speed_mps, bool is_doppler) noexcept {
  const float dt_s = interval_.dt_s;
  const float wheel_mps =
      wheel_scale() * (is_doppler ? interval_.last.wheel_mps : interval_.wheel_m / dt_s);
  follow(mean_speed_mps_, speed_mps, dt_s, kResidualMemoryS);
  const bool is_moving =
      std::max(std::abs(mean_speed_mps_), has(kWheels) ? std::abs(wheel_mps) : 0) > kCreepingMps;
  const float size_mps = std::max(std::abs(mean_speed_mps_), kClearlyMovingMps);
  wheels_against_fixes_.add(has(kWheels) ? wheel_mps - speed_mps : 0, kWheelTolerance * size_mps,
                            kGrossWheelError * size_mps, dt_s, is_moving);
  heading_against_fixes_.add(has(kTurnRate | kCompass) ? heading_.innovation() : 0,
                             kHeadingToleranceRad, kGrossHeadingErrorRad, dt_s, is_moving);
}

AidFaults Reckoner::faults() const noexcept {
  AidFaults faults = interval_.faults;
  if (has(kWheels)) faults.raise(Aid::kWheels, wheels_against_fixes_.fault());
  if (has(kTurnRate | kCompass))
    faults.raise(turn_aid(interval_.sensors), heading_against_fixes_.fault());
  return faults;
}

float Reckoner::wheel_scale() const noexcept {
  return (wheel_with_fix_m2ps_ + kWheelPriorM2ps) / (wheel_square_m2ps_ + kWheelPriorM2ps);
}

bool Reckoner::wheels_stand() const noexcept {
  return std::abs(interval_.wheel_m) < kStillWheelMps * interval_.dt_s;
}

bool Reckoner::is_quiet() const noexcept {
  return under_way_s_ > kLeastUnderWayS &&
         vibration_mps2_ < kStillVibrationShare * least_vibration_mps2_;
}

void Reckoner::read_compass() noexcept {
  interval_.compass_rad = compass_.heading_rad(buffer_.field_ut());
  interval_.compass_rad2 = compass_.variance_rad2() + 1e-4F;
  if (!std::isfinite(interval_.compass_rad)) {  // Iron is near.
    if (!has(kTurnRate)) interval_.faults.raise(Aid::kCompass, AidFault::kSteps);
    return;
  }
  if (!has(kTurnRate) && std::isfinite(last_compass_rad_)) {
    interval_.turn_rad = wrap_angle(interval_.compass_rad - last_compass_rad_);
  }
  last_compass_rad_ = interval_.compass_rad;
}

void Reckoner::correct(const FixStep& step, bool use_doppler) noexcept {
  if (step.starts_track()) heading_.lose_heading();
  const bool follows = !step.starts_track() && !step.after_gap;
  if (interval_.sensors == 0 || !(use_doppler || follows)) {
    buffer_.mounting().learn(kNoVec2);
    return;
  }
  const Vec2 velocity_mps = use_doppler ? step.doppler_mps : step.move_m / step.dt_s;
  const float age_s = use_doppler ? 0 : 0.5F * step.dt_s;
  const float size_mps = velocity_mps.norm();
  learn_stillness(size_mps);
  if (heading_.correct(interval_, velocity_mps, age_s)) {
    buffer_.mounting().reverse();
    fix_speed_mps_ = -fix_speed_mps_;
    cruise_mps_ = -cruise_mps_;
  }
  if (has(kCompass) && heading_.is_known() && heading_.variance_rad2() < kCompassHeadingRad2) {
    compass_.learn(buffer_.field_ut(), heading_.heading_rad(), interval_.dt_s);
  }

  const float ahead_mps = dot(velocity_mps, unit(heading_.heading_rad()));
  const float speed_mps = !heading_.is_known()
                              ? size_mps
                              : (use_doppler ? std::copysign(size_mps, ahead_mps) : ahead_mps);
  if (heading_.is_known() && follows) check_against_fix(speed_mps, use_doppler);
  if (has(kWheels) && follows && !wheels_against_fixes_.check.fails())
    learn_wheel_scale(step.move_m);
  if (has(kAccelerometer)) {
    speed_.correct(interval_, speed_mps, age_s);
    learn_axes(speed_mps, !follows);
  }
  fix_speed_mps_ = speed_mps;
  if (size_mps > kClearlyMovingMps) {
    follow(cruise_mps_, speed_mps, interval_.dt_s, std::min(cruised_s_, kCruiseS));
    follow(cruise_m2ps2_, square(speed_mps - cruise_mps_), interval_.dt_s,
           std::min(cruised_s_ + kCruisePriorS, kCruiseS));
    cruised_s_ += interval_.dt_s;
  }
  learn_delay();
}

void Reckoner::learn_stillness(float speed_mps) noexcept {
  const float dt_s = interval_.dt_s;
  if (square(speed_mps) < square(kClearlyMovingMps) + 9 * heading_.noise_m2ps2()) return;
  if ((interval_.last.sensors & kWheels) != 0) {
    follow(false_stops_, wheels_stand() ? 1.0F : 0.0F, dt_s, kFalseStopMemoryS);
  }
  const float memory_s =
      vibration_mps2_ < least_vibration_mps2_ ? kVibrationFallS : kVibrationRiseS;
  const float vibration_mps2 =
      under_way_s_ > kLeastUnderWayS
          ? std::min(vibration_mps2_, kVibrationCap * least_vibration_mps2_)
          : vibration_mps2_;
  follow(least_vibration_mps2_, vibration_mps2, dt_s, std::min(memory_s, under_way_s_));
  under_way_s_ += dt_s;
}

void Reckoner::learn_wheel_scale(Vec2 move_m) noexcept {
  if (!heading_.is_known() || interval_.is_still) return;
  const float wheel_mps = interval_.wheel_m / interval_.dt_s;
  const float kept = kWheelMemoryS / (kWheelMemoryS + interval_.dt_s);
  const float ahead_m = dot(move_m, unit(heading_.heading_rad() - 0.5F * heading_.turn_rad()));
  wheel_with_fix_m2ps_ = wheel_with_fix_m2ps_ * kept + wheel_mps * ahead_m;
  wheel_square_m2ps_ = wheel_square_m2ps_ * kept + wheel_mps * interval_.wheel_m;
}

void Reckoner::learn_axes(float speed_mps, bool after_gap) noexcept {
  const float dt_s = interval_.dt_s;
  const Vec2 accel_mps2 =
      Vec2{speed_mps - fix_speed_mps_, 0.5F * (speed_mps + fix_speed_mps_) * heading_.turn_rad()} /
      dt_s;
  const bool is_known = !after_gap && accel_mps2.is_finite();
  speed_.add_axis_noise(buffer_.mounting().learn(is_known ? accel_mps2 : kNoVec2));
  if (is_known)
    follow(side_bias_mps2_, interval_.side_mps / dt_s - accel_mps2.y, dt_s, kSideMemoryS);
}

// The filters allow for a lag to first order only, so the buffer takes it over as far as it can.
void Reckoner::learn_delay() noexcept {
  const float most_s = kDelaySlew * std::min(interval_.dt_s, 1.0F);
  const float taken_s = buffer_.delay_by(std::clamp(heading_.lag_s(), -most_s, most_s));
  heading_.absorb_lag(taken_s);
  speed_.absorb_lag(taken_s);
}

Reckoning Reckoner::start() const noexcept {
  if (!heading_.is_known() || !std::isfinite(fix_speed_mps_)) return {};
  Reckoning::Setup setup;
  setup.sensors = interval_.sensors & ~(compass_.is_ready() ? 0 : kCompass);
  heading_.fill(setup);
  setup.speed.mps = setup.prior_mps = fix_speed_mps_;
  setup.cruise_mps = cruise_mps_;
  setup.cruise_m2ps2 = cruise_m2ps2_;
  setup.side_bias_mps2 = side_bias_mps2_;
  setup.wheel_scale = wheel_scale();
  setup.faults = faults();
  if (has(kAccelerometer)) speed_.fill(setup);
  if (has(kWheels)) setup.speed.mps = setup.wheel_scale * interval_.last.wheel_mps;
  return Reckoning(setup);
}

}  // namespace navmend::gnss
