#include "navmend/gnss/detail/inertial/aided_blend.hpp"

#include <algorithm>

namespace navmend::gnss {
namespace {

using AidedRegressors = OnlineRidge<AidedBlend::kTerms>::Regressors;

constexpr float kAidedMemoryTrials = 100;
constexpr float kAidedPriorTrials = 8;
constexpr float kSlipSpanS = 1;
constexpr float kUntriedLagS = 0.5F;  // Steady motion does not show how far the fixes lag.
constexpr float kLeastTriedM = 0.05F;
constexpr float kTriedDepartures = 4;  // Times their mean.

struct AidedForecast {
  AidedForecast(const Reckoning& reckoning, const Motion& motion, Vec2 unaided_m) noexcept {
    const Vec2 change_mps = reckoning.velocity_mps() - reckoning.first_velocity_mps();
    const Vec2 fused_m = reckoning.fused_m();
    const float age_s = reckoning.moving_s();
    const Vec2 unsensed_mps = (motion.slip_mps[0] + Vec2{motion.speed_mps, 0}) * motion.heading -
                              reckoning.first_velocity_mps();
    base_m = motion.offset_m * motion.heading + fused_m - change_mps * reckoning.lag_s();
    terms_m = {unaided_m - base_m, reckoning.sensed_m() - fused_m, reckoning.prior_m() - fused_m,
               change_mps, unsensed_mps * (kSlipSpanS * age_s / (age_s + kSlipSpanS))};
  }

  [[nodiscard]] Vec2 blended_m(const AidedRegressors& weights) const noexcept {
    Vec2 sum_m = base_m;
    for (std::size_t i = 0; i < weights.size(); ++i) sum_m += terms_m[i] * weights[i];
    return sum_m;
  }

  Vec2 base_m;
  std::array<Vec2, AidedBlend::kTerms> terms_m;
};

}  // namespace

AidedBlend::Blended AidedBlend::predict(const Reckoning& reckoning, const Motion& motion,
                                        Vec2 unaided_m, float age_s,
                                        bool is_unaided) const noexcept {
  const AidedForecast made(reckoning, motion, unaided_m);
  const AidedRegressors weights =
      weights_for(reckoning.moving_s(), [&](std::size_t h) { return ridges_[h].weights(); });
  const Vec2 blended_m = is_unaided ? unaided_m : made.blended_m(weights);

  // A horizon without trials has the prior's weights, which follow the sensors anyway.
  const std::array<float, 2> usual_mps = weights_for(age_s, [&](std::size_t h) {
    while (h > 0 && trials_[h] == 0) --h;
    return departures_mps_[h];
  });
  const float tried_s = kTriedDepartures * std::max(age_s, kHorizonsS[0]);
  const float departure_m = made.terms_m[0].norm();
  const float correction_m = (blended_m - made.base_m).norm();
  const float excess =
      std::max(departure_m / (usual_mps[0] * tried_s + kLeastTriedM),
               is_unaided ? 0 : correction_m / (usual_mps[1] * tried_s + kLeastTriedM));
  if (!(excess > 0.5F)) return {blended_m};
  const float kept = std::min(1 / excess, 1.0F);
  const float rarity = std::min(2 * excess - 1, 1.0F);
  return {made.base_m + (blended_m - made.base_m) * kept,
          rarity * (kept * correction_m + kUntriedLagS * made.terms_m[3].norm()) +
              kUntriedScaleError * (1 - kept) * departure_m};
}

Vec2 AidedBlend::learn(std::size_t horizon, const Reckoning& reckoning, const Motion& motion,
                       Vec2 unaided_m, Vec2 travelled_m) noexcept {
  const AidedForecast made(reckoning, motion, unaided_m);
  OnlineRidge<kTerms>& ridge = ridges_[horizon];
  const Vec2 predicted_m = made.blended_m(ridge.weights());
  const float weight = levels_[horizon].weigh((travelled_m - predicted_m).norm());
  const std::array<Vec2, 2> departures_m = {made.terms_m[0], predicted_m - made.base_m};
  for (std::size_t i = 0; i < departures_m.size(); ++i) {
    follow(departures_mps_[horizon][i], departures_m[i].norm() / kHorizonsS[horizon], 1,
           trials_[horizon]);
  }
  trials_[horizon] = std::min(trials_[horizon] + 1, kAidedMemoryTrials);
  for (const auto axis : {&Vec2::x, &Vec2::y}) {
    AidedRegressors row{};
    for (std::size_t i = 0; i < kTerms; ++i) row[i] = made.terms_m[i].*axis;
    ridge.add(row, travelled_m.*axis - made.base_m.*axis, weight);
  }
  ridge.solve({kAidedMemoryTrials, kAidedPriorTrials, levels_[horizon].noise()});
  return predicted_m;
}

}  // namespace navmend::gnss
