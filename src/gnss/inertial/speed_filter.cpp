#include "navmend/gnss/detail/inertial/speed_filter.hpp"

namespace navmend::gnss {
namespace {

// What is known before any fix, as deviations.
constexpr float kFirstSpeedMps = 30;
constexpr float kFirstSlopeMps2 = 2;
constexpr float kFirstPitchBiasMps3 = 1;
constexpr float kFirstSlopePerTurnMps2 = 0.2F;
constexpr float kFirstSpeedLagS = 0.3F;
constexpr float kMostSpeedLagS = 1.5F;

// How fast the states wander at the least, as variance per second.
constexpr float kSpeedWalk = 0.005F;
constexpr float kSlopeWalk = 0.0005F;
constexpr float kPitchBiasWalk = 1e-6F;
constexpr float kSlopePerTurnWalk = 1e-4F;
constexpr float kSpeedLagWalk = 1e-5F;

constexpr float kUnseenWalk = 4;  // Without fixes, the errors that the model lacks add up too.
constexpr float kMostWalk = 100;
constexpr float kWalkGainPerS = 0.5F;

}  // namespace

SpeedFilter::SpeedFilter() noexcept
    : filter_({kFirstSpeedMps, kFirstSlopeMps2, kFirstPitchBiasMps3, kFirstSlopePerTurnMps2,
               kFirstSpeedLagS}) {}

void SpeedFilter::advance(const Preintegration& interval, float turn_rad) noexcept {
  const float dt_s = interval.dt_s;
  now_.advance(interval, turn_rad);
  filter_.couple(kSpeed, kSlope, -0.5F * dt_s);
  filter_.couple(kSlope, kPitchBias, -dt_s);
  filter_.couple(kSlope, kSlopePerTurn, turn_rad);
  filter_.couple(kSpeed, kSlope, -0.5F * dt_s);
  const float walked_s = walk_ * dt_s;
  filter_.add_noise(kSpeed, kSpeedWalk * walked_s);
  filter_.add_noise(kSlope, kSlopeWalk * walked_s);
  filter_.add_noise(kPitchBias, kPitchBiasWalk * walked_s);
  filter_.add_noise(kSlopePerTurn, kSlopePerTurnWalk * dt_s);
  filter_.add_noise(kLag, kSpeedLagWalk * dt_s);
}

void SpeedFilter::correct(const Preintegration& interval, float speed_mps, float age_s) noexcept {
  const float dt_s = interval.dt_s;
  const float accel_mps2 = interval.gain_mps / dt_s + interval.pitch_mps2 - now_.slope_mps2;
  const float innovation_mps = speed_mps + accel_mps2 * (lag_s_ + age_s) - now_.mps;
  noise_.add(innovation_mps, dt_s);
  change_.add(speed_mps, dt_s);
  // The fixes cannot be noisier than their speed is unsteady.
  const VelocityNoise& noise =
      change_.variance_m2ps2() < noise_.variance_m2ps2() ? change_ : noise_;
  const auto corrections = filter_.measure({1, lag_s_ + age_s, 0, 0, -accel_mps2}, innovation_mps,
                                           noise.variance_m2ps2(dt_s));
  now_.mps += corrections[kSpeed];
  now_.slope_mps2 += corrections[kSlope];
  now_.pitch_bias_mps3 += corrections[kPitchBias];
  now_.slope_per_turn_mps2 += corrections[kSlopePerTurn];
  lag_s_ = std::clamp(lag_s_ + corrections[kLag], -kMostSpeedLagS, kMostSpeedLagS);

  const bool is_large = square(innovation_mps) > noise.variance_m2ps2();
  const float change = kWalkGainPerS * std::min(dt_s, 1.0F);
  walk_ = std::clamp(walk_ * (is_large ? 1 + 2 * change : 1 - change), 1.0F, kMostWalk);
}

void SpeedFilter::add_axis_noise(float angle_rad) noexcept {
  const float share = square(angle_rad);
  filter_.add_noise(kSlope, share * square(kFirstSlopeMps2));
  filter_.add_noise(kPitchBias, share * square(kFirstPitchBiasMps3 / 10));
  filter_.add_noise(kSlopePerTurn, share * square(kFirstSlopePerTurnMps2));
  filter_.add_noise(kLag, share * square(kFirstSpeedLagS));
}

void SpeedFilter::fill(Reckoning::Setup& setup) const noexcept {
  setup.speed = now_;
  setup.covariance = {filter_.covariance(kSpeed, kSpeed), filter_.covariance(kSpeed, kSlope),
                      filter_.covariance(kSlope, kSlope), kUnseenWalk * kSlopeWalk * walk_};
}

}  // namespace navmend::gnss
