#include "navmend/gnss/detail/inertial/heading_filter.hpp"

namespace navmend::gnss {
namespace {

// What is known before any fix, as deviations. An MPU-6050's gyro may be off by 0.35 rad/s.
constexpr float kFirstBiasRadps = 0.1F;
constexpr float kFirstScale = 0.01F;
constexpr float kFirstLagS = 0.2F;
constexpr float kMostLagS = 1.5F;

// How fast the states may wander, as variance per second.
constexpr float kHeadingWalk = 1e-5F;
constexpr float kTurnWalk = 5e-4F;   // Per radian: slip and lean come with turns.
constexpr float kBlindWalk = 0.05F;  // Without a turn sensor.
constexpr float kBiasWalk = 1e-8F;
constexpr float kLagWalk = 1e-5F;

constexpr float kCourseMps = 0.1F;        // Slower than this, there is no course.
constexpr float kRestTurnRadps = 0.004F;  // The gyro is this steady only at rest.
constexpr float kLostRad2 = 0.1F;
constexpr float kLongestReverseM = 15;
constexpr auto kHalfTurnRad = static_cast<float>(kPi);

}  // namespace

HeadingFilter::HeadingFilter() noexcept : filter_({1, kFirstBiasRadps, kFirstScale, kFirstLagS}) {}

void HeadingFilter::advance(const Preintegration& interval) noexcept {
  const float dt_s = interval.dt_s;
  if ((interval.sensors & kTurnRate) != 0) {
    turn_rad_ = now_.turn_rad(interval);
    filter_.couple(kHeading, kBias, -dt_s);
    filter_.couple(kHeading, kScale, interval.turn_rad);
    filter_.add_noise(kHeading, kHeadingWalk * dt_s + kTurnWalk * std::abs(turn_rad_));
  } else {
    const bool has_compass = std::isfinite(interval.compass_rad);
    turn_rad_ = has_compass ? interval.turn_rad : 0;
    filter_.add_noise(kHeading, (has_compass ? interval.compass_rad2 / 10 : kBlindWalk) * dt_s);
  }
  now_.rad = wrap_angle(now_.rad + turn_rad_);
  filter_.add_noise(kBias, kBiasWalk * dt_s);
  filter_.add_noise(kLag, kLagWalk * dt_s);
}

void HeadingFilter::apply(const SmallFilter<4>::Vector& corrections) noexcept {
  now_.rad = wrap_angle(now_.rad + corrections[kHeading]);
  now_.gyro_bias_radps += corrections[kBias];
  now_.gyro_scale += corrections[kScale];
  now_.lag_s = std::clamp(now_.lag_s + corrections[kLag], -kMostLagS, kMostLagS);
}

// A zero angular rate update. It takes only steady readings that the bias can explain, and so
// leaves out a turn on the spot.
void HeadingFilter::correct_at_rest(const Preintegration& interval) noexcept {
  const float turn_radps = interval.turn_rad / interval.dt_s;
  const bool is_steady = std::abs(turn_radps - rest_turn_radps_) < kRestTurnRadps &&
                         std::abs(turn_radps - interval.last.turn_radps) < 2 * kRestTurnRadps;
  rest_turn_radps_ = turn_radps;
  const float innovation_radps = now_.gyro_scale * turn_radps - now_.gyro_bias_radps;
  const float variance = square(kRestTurnRadps) / std::min(interval.dt_s, 1.0F);
  if (is_steady && square(innovation_radps) < 9 * (filter_.covariance(kBias, kBias) + variance)) {
    apply(filter_.measure({0, 1, 0, 0}, innovation_radps, variance));
  }
}

bool HeadingFilter::correct(const Preintegration& interval, Vec2 velocity_mps,
                            float age_s) noexcept {
  const float dt_s = interval.dt_s;
  innovation_ = 0;
  const bool has_gyro = (interval.sensors & kTurnRate) != 0;
  const bool has_wheels = (interval.sensors & kWheels) != 0;
  const float speed_mps = has_wheels ? interval.wheel_m / dt_s : velocity_mps.norm();
  if (std::abs(speed_mps) < kCourseMps ||
      (interval.is_still && square(speed_mps) < 9 * noise_m2ps2())) {
    if (has_gyro && (interval.is_still || !has_wheels)) correct_at_rest(interval);
    return false;
  }
  rest_turn_radps_ = kNaNf;

  const float turn_radps = has_gyro && age_s == 0
                               ? now_.gyro_scale * interval.last.turn_radps - now_.gyro_bias_radps
                               : turn_rad_ / dt_s;
  const float then_rad = now_.rad - turn_radps * (now_.lag_s + age_s);
  Vec2 seen = velocity_mps * unit(-then_rad) / speed_mps;  // (1, 0) if all is well.
  const float variance_rad2 = noise_.variance_m2ps2(dt_s) / square(speed_mps);
  if (!is_known_ || this->variance_rad2() > kLostRad2) {
    if (variance_rad2 > 16 * kLostRad2) return false;
    now_.rad = wrap_angle(now_.rad + seen.angle());
    filter_.reset(kHeading, std::min(variance_rad2, kLostRad2 / 2));
    is_known_ = true;
    return false;
  }

  reversed_m_ = std::max(reversed_m_ - seen.x * std::abs(speed_mps) * dt_s, 0.0F);
  if (seen.x < 0 && !has_wheels) seen = seen * -1;
  innovation_ = seen.y * speed_mps / std::max(std::abs(speed_mps), velocity_mps.norm());
  noise_.add(seen.y * speed_mps, dt_s);
  apply(filter_.measure({1, 0, 0, -turn_radps}, seen.y, variance_rad2));
  if (reversed_m_ < kLongestReverseM) return false;
  now_.rad = wrap_angle(now_.rad + kHalfTurnRad);
  reversed_m_ = 0;
  return true;
}

void HeadingFilter::fill(Reckoning::Setup& setup) const noexcept {
  setup.heading = now_;
  setup.heading_rad2 = variance_rad2();
  setup.gyro_bias_rad2ps2 = filter_.covariance(kBias, kBias);
}

}  // namespace navmend::gnss
