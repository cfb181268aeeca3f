#include "navmend/gnss/detail/motion_blend.hpp"

#include <algorithm>

namespace navmend::gnss {
namespace {

using Terms = OnlineRidge<MotionBlend::kTerms>::Regressors;

constexpr float kSteadyTurnMps = 2;  // Slower than this, a turn is mostly noise and counts less.

// The times in which a change of speed and a turn fade: for the brief and the lasting acceleration.
constexpr std::array<Vec2, 2> kFadeS = {{{1.5F, 1.5F}, {4, 3}}};
constexpr float kRevertS = 40;  // In which the present speed ceases to matter.

// What is assumed before any trial: over a long gap, the robot slows and nears its usual speed.
constexpr float kFirstSlowing = 0.15F;
constexpr float kFirstReversion = 0.4F;
constexpr float kFirstTurn = 0.2F;  // Without Doppler, changes of velocity are mostly noise.

constexpr float kMemoryTrials = 80;
constexpr std::array<float, kHorizons> kPriorTrials = {4, 6, 8, 11};  // Far trials overlap more.

/// The first guess, and the corrections to it, ahead and sideways.
struct Forecast {
  Vec2 base_m;
  Terms ahead_m;
  Terms sideways_m;

  [[nodiscard]] Vec2 blended_m(const Terms& ahead, const Terms& sideways) const noexcept {
    Vec2 sum_m = base_m;
    for (std::size_t i = 0; i < ahead.size(); ++i) {
      sum_m += {ahead[i] * ahead_m[i], sideways[i] * sideways_m[i]};
    }
    return sum_m;
  }
};

/// What a push that fades in `fade_s` adds to the mean velocity over `age_s`, per m/s^2.
float faded_s(float age_s, float fade_s) noexcept { return fade_s * age_s / (age_s + 2 * fade_s); }

/// The way covered while the speed and the heading go on changing, ever less. Braking ends at rest.
Vec2 arc_m(float speed_mps, Vec2 accel_mps2, float age_s, Vec2 fade_s) noexcept {
  float length_m = (speed_mps + accel_mps2.x * faded_s(age_s, fade_s.x)) * age_s;
  if (accel_mps2.x < 0) {
    const float braking_s = std::min(age_s, -speed_mps / accel_mps2.x);
    length_m = std::max(length_m, (speed_mps + 0.5F * accel_mps2.x * braking_s) * braking_s);
  }
  // The tangent of half the chord's angle, which gives the chord without trigonometry.
  const float turn_radps = accel_mps2.y / std::max(speed_mps, kSteadyTurnMps);
  const float half = std::clamp(0.5F * turn_radps * faded_s(age_s, fade_s.y), -1.0F, 1.0F);
  return Vec2{1 - half * half, 2 * half} * (length_m / (1 + half * half));
}

Forecast forecast(const Motion& motion, float age_s) noexcept {
  const float speed_mps = motion.speed_mps;
  const Vec2 straight_m = {speed_mps * age_s, 0};
  const Vec2 brief_m = arc_m(speed_mps, motion.accel_mps2[0], age_s, kFadeS[0]);
  const Vec2 lasting_m = arc_m(speed_mps, motion.accel_mps2[1], age_s, kFadeS[1]);
  const float late_s = age_s * age_s / (age_s + kRevertS);
  const float to_cruise_mps =
      (motion.cruise_mps - speed_mps) * speed_mps / (speed_mps + kUnderWayMps);
  const Vec2 slowing_m = {-speed_mps * late_s, 0};
  const Vec2 reversion_m = {to_cruise_mps * late_s, 0};
  const std::array<Vec2, MotionBlend::kTerms> terms_m = {
      brief_m - straight_m,
      lasting_m - straight_m,
      motion.slip_mps[0] * faded_s(age_s, kFadeS[0].x),
      motion.slip_mps[1] * age_s,
      motion.past_mps[0] * age_s,
      motion.past_mps[1] * age_s,
      slowing_m,
      reversion_m};
  const Vec2 first_m =
      motion.is_doppler ? brief_m : motion.offset_m + straight_m + terms_m[1] * kFirstTurn;
  Forecast result{first_m + slowing_m * kFirstSlowing + reversion_m * kFirstReversion, {}, {}};
  for (std::size_t i = 0; i < terms_m.size(); ++i) {
    result.ahead_m[i] = terms_m[i].x;
    result.sideways_m[i] = terms_m[i].y;
  }
  return result;
}

}  // namespace

Vec2 MotionBlend::predict_m(const Motion& motion, float age_s) const noexcept {
  const Terms ahead = weights_for(age_s, [&](std::size_t h) { return ahead_[h].weights(); });
  const Terms sideways = weights_for(age_s, [&](std::size_t h) { return sideways_[h].weights(); });
  return forecast(motion, age_s).blended_m(ahead, sideways) * motion.heading;
}

Vec2 MotionBlend::learn(std::size_t horizon, const Motion& motion, float age_s,
                        Vec2 travelled_m) noexcept {
  const Forecast made = forecast(motion, age_s);
  const Vec2 predicted_m = made.blended_m(ahead_[horizon].weights(), sideways_[horizon].weights());
  const Vec2 true_m = travelled_m * motion.heading.conj();

  const float weight = levels_[horizon].weigh((true_m - predicted_m).norm());
  const RidgeTuning tuning = {kMemoryTrials, kPriorTrials[horizon], levels_[horizon].noise()};
  ahead_[horizon].add(made.ahead_m, true_m.x - made.base_m.x, weight);
  ahead_[horizon].solve(tuning);
  sideways_[horizon].add(made.sideways_m, true_m.y - made.base_m.y, weight);
  sideways_[horizon].solve(tuning);
  return predicted_m * motion.heading;
}

}  // namespace navmend::gnss
