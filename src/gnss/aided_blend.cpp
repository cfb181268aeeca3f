#include "navmend/gnss/aided_blend.hpp"

namespace navmend::gnss {
namespace {

using AidedRow = OnlineRidge<AidedBlend::kTerms>::Row;

constexpr float kAidedMemoryTrials = 100;
constexpr float kAidedPriorTrials = 8;
constexpr float kSlipSpanS = 1;

struct AidedForecast {
  AidedForecast(const Reckoning& reckoning, const Motion& motion, Vec2 unaided_m) noexcept {
    const Vec2 change_mps = reckoning.velocity_mps() - reckoning.first_velocity_mps();
    const Vec2 fused_m = reckoning.fused_m();
    const float age_s = reckoning.moving_s();
    const Vec2 unsensed_mps = (motion.slip_mps[0] + Vec2{motion.speed_mps, 0}) * motion.heading -
                              reckoning.first_velocity_mps();
    base_m = motion.offset_m * motion.heading + fused_m - change_mps * reckoning.lag_s();
    terms_m = {unaided_m - base_m, reckoning.sensed_m() - fused_m, reckoning.habit_m() - fused_m,
               change_mps, unsensed_mps * (kSlipSpanS * age_s / (age_s + kSlipSpanS))};
  }

  [[nodiscard]] Vec2 blended_m(const AidedRow& weights) const noexcept {
    Vec2 sum_m = base_m;
    for (std::size_t i = 0; i < weights.size(); ++i) sum_m += terms_m[i] * weights[i];
    return sum_m;
  }

  Vec2 base_m;
  std::array<Vec2, AidedBlend::kTerms> terms_m;
};

}  // namespace

Vec2 AidedBlend::predict_m(const Reckoning& reckoning, const Motion& motion,
                           Vec2 unaided_m) const noexcept {
  const AidedRow weights =
      weights_for(reckoning.moving_s(), [&](std::size_t h) { return ridges_[h].weights(); });
  return AidedForecast(reckoning, motion, unaided_m).blended_m(weights);
}

Vec2 AidedBlend::learn(std::size_t horizon, const Reckoning& reckoning, const Motion& motion,
                       Vec2 unaided_m, Vec2 travelled_m) noexcept {
  const AidedForecast made(reckoning, motion, unaided_m);
  OnlineRidge<kTerms>& ridge = ridges_[horizon];
  const Vec2 predicted_m = made.blended_m(ridge.weights());
  const float weight = levels_[horizon].weigh((travelled_m - predicted_m).norm());
  for (const auto axis : {&Vec2::x, &Vec2::y}) {
    AidedRow row{};
    for (std::size_t i = 0; i < kTerms; ++i) row[i] = made.terms_m[i].*axis;
    ridge.add(row, travelled_m.*axis - made.base_m.*axis, weight);
  }
  ridge.solve({kAidedMemoryTrials, kAidedPriorTrials, levels_[horizon].noise()});
  return predicted_m;
}

}  // namespace navmend::gnss
