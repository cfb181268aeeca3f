#include "lidar/beam_bounds.hpp"

namespace navmend::lidar {
namespace {

float half_log_odds(float probability) {
  return rough_log((probability + 0.003F) / (1.003F - probability)) / 2;
}

/// How a verdict stands among those beside it. At the edge of a thing, the slightest turn decides.
struct Surroundings {
  float jump_m = 0;  ///< To the next beam.
  float drop_m = 0;
  float rise_m = 0;
  float agreeing = 0;
};

Surroundings surroundings_of(const std::vector<Verdict>& verdicts, std::size_t i,
                             std::size_t wide) {
  Surroundings around;
  const std::size_t first = i - std::min(i, wide);
  const std::size_t end = std::min(i + wide + 1, verdicts.size());
  for (std::size_t j = first; j < end; ++j) {
    const float off_m = verdicts[j].range_m - verdicts[i].range_m;
    if (j + 1 == i || j == i + 1) around.jump_m = std::max(around.jump_m, std::abs(off_m));
    around.drop_m = std::max(around.drop_m, -off_m);
    around.rise_m = std::max(around.rise_m, off_m);
    around.agreeing += verdicts[j].agreeing;
  }
  around.agreeing /= static_cast<float>(end - first);
  return around;
}

Claim claim_of(const Verdict& verdict, const Surroundings& around, float fit, float reach_m) {
  const Stop& stop = *verdict.stop;
  const Cluster* cluster = stop.cluster;
  const float spread_m = cluster != nullptr ? cluster->spread_m() : 0;
  const float range_m = verdict.range_m;
  const float scale_m =
      0.015F + 0.003F * range_m + 0.5F * spread_m + 0.1F * std::min(around.jump_m, 0.3F);
  const float silence = stop.seen.silent / (stop.seen.silent + stop.seen.near + 0.1F);
  return {
      range_m,
      scale_m,
      reach_m,
      verdict.surfaces > 0.5F,
      {1, half_log_odds(verdict.agreeing), half_log_odds(verdict.nearer),
       half_log_odds(around.agreeing), rough_log(1 + spread_m / 0.01F),
       cluster != nullptr ? cluster->facing() : 1, rough_log(range_m / 3),
       rough_log(1 + around.jump_m / 0.05F), rough_log(1 + around.drop_m / 0.1F),
       rough_log(1 + around.rise_m / 0.1F), 4 * (fit - 0.8F), cluster != nullptr ? 1.0F : 0.0F,
       cluster != nullptr ? rough_log(1 + 10 * cluster->front) : 0, verdict.unseen,
       cluster != nullptr ? 2 * cluster->recency : 0, stop.agreement},
      {1, half_log_odds(verdict.surfaces), 2 * verdict.silent, 2 * silence, 2 * verdict.agreeing,
       range_m > reach_m ? 2.0F : 0.0F, 2 * std::min(range_m / reach_m, 1.2F), 2 * verdict.unseen}};
}

}  // namespace

void make_claims(const std::vector<Verdict>& verdicts, double step_rad, float fit, float reach_m,
                 std::vector<Claim>& claims) {
  constexpr double kSurroundingsRad = 0.03F;
  const auto wide = static_cast<std::size_t>(std::clamp(kSurroundingsRad / step_rad, 2.0, 16.0));
  claims.clear();
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    claims.push_back(verdicts[i].stop == nullptr
                         ? Claim{}
                         : claim_of(verdicts[i], surroundings_of(verdicts, i, wide), fit, reach_m));
  }
}

BeamBounds::BeamBounds()
    : risk_({-1.1, -1, -0.1, -0.6, 0.3, 0.1, 0, 0.4, 0.1, 0.1, -0.5, 0.3, -0.2, 0.2, -0.4, -0.2}),
      overshoot_(
          {-1.6, -0.3, 1.3, 0, 0.1, 0.3, 0, 0.2, 0.4, -0.2, -0.3, 0.4, -0.2, -0.1, -0.2, -0.4}),
      no_return_({-2.5, -0.3, 1, 0.7, -0.7, 1.5, 0.7, 0}) {
  for (std::size_t i = 0; i < kClasses; ++i) calibrators_[i] = Calibrator(i < 4 ? 5 : 100, 3000);
  refresh();
}

std::size_t BeamBounds::class_of(const Claim& claim) const {
  if (!claim.on_surface) {
    const float open = no_return_.probability(claim.openness);
    if (open > 0.97F) return kRiskClasses + 1;
    if (open > 0.9F || claim.range_m > claim.reach_m) return kRiskClasses;
  }
  const float place = (risk_.log_odds(claim.risks) + 5.5F) * 1.5F;
  return static_cast<std::size_t>(std::clamp<float>(place, 0, kRiskClasses - 1));
}

Estimate BeamBounds::estimate(const Claim& claim) const {
  if (std::isnan(claim.range_m)) return {};
  const std::size_t kind = class_of(claim);
  float bound_m = factors_[kind] * claim.scale_m;
  if (kind >= kRiskClasses) return {kInff, std::max(factors_[kind] * 0.1F, 0.1F)};
  if (!claim.on_surface && no_return_.probability(claim.openness) > 0.5F) {
    bound_m = std::max(bound_m, claim.reach_m - claim.range_m);
  }
  if (overshoot_.probability(claim.risks) > 1) bound_m = std::max(bound_m, 0.6F);
  return {claim.range_m, bound_m};
}

void BeamBounds::learn(const Claim& claim, float truth_m, float weight) {
  if (std::isnan(claim.range_m)) return;
  const std::size_t kind = class_of(claim);
  const float error_m = claim.range_m - truth_m;
  if (kind >= kRiskClasses) {
    calibrators_[kind].observe(std::max(claim.reach_m - truth_m, 0.0F), 0.1F);
  } else if (std::isfinite(truth_m)) {
    calibrators_[kind].observe(error_m, claim.scale_m);
  }
  if (!claim.on_surface) no_return_.learn(claim.openness, std::isinf(truth_m), weight);
  if (std::isinf(truth_m)) return;
  risk_.learn(claim.risks, std::abs(error_m) > 0.15F, weight);
  overshoot_.learn(claim.risks, error_m > 0.3F, weight);
}

void BeamBounds::refresh() {
  for (std::size_t i = 0; i < kClasses; ++i)
    factors_[i] = calibrators_[i].quantile(i < 4 ? 0.95F : 0.95F);
}

}  // namespace navmend::lidar
