#include "lidar/fill/beam_estimator.hpp"

#include <algorithm>

#include "lidar/fill/object_tracker.hpp"
#include "lidar/fill/pose_margins.hpp"

namespace navmend::lidar {

using scan2d::Gap;

FillWeights BeamEstimator::weights() const {
  FillWeights weights{};
  model_.store(weights);
  bounds_.store(weights);
  return weights;
}

void BeamEstimator::predict(const Evidence& evidence, const Gap& gap, bool trial) {
  finder_.find(evidence, gap, trial, model_);
  posteriors_.resize(gap.count);
  std::vector<float> clear_to_m(gap.count);
  for (std::size_t i = 0; i < gap.count; ++i) {
    posteriors_[i] = posterior_of(finder_.hits(i), evidence.reach_m);
    clear_to_m[i] = posteriors_[i].hit != nullptr ? posteriors_[i].range_m - kTooFarM : kInff;
  }
  const std::vector<float> blocked =
      chances_blocked(evidence.occupants, mask_over(evidence.frame.scan, gap), trial, clear_to_m);
  for (std::size_t i = 0; i < gap.count; ++i) posteriors_[i].blocked = blocked[i];
  make_risk_features(posteriors_, evidence.frame.scan.angle_step_rad, evidence.frame.fit,
                     evidence.reach_m, risks_);
}

std::vector<Estimate> BeamEstimator::estimate(const Evidence& evidence, const Gap& gap,
                                              const std::vector<float>& remoteness) {
  predict(evidence, gap, /*trial=*/false);
  std::vector<Estimate> estimates(gap.count);
  for (std::size_t i = 0; i < gap.count; ++i)
    estimates[i] = bounds_.estimate(risks_[i], remoteness[i]);
  if (*std::max_element(remoteness.begin(), remoteness.end()) == 0) return estimates;

  const std::vector<float> margins_m = pose_margins_m(evidence, gap, posteriors_, remoteness);
  for (std::size_t i = 0; i < gap.count; ++i) {
    estimates[i].bound_m = std::sqrt(square(estimates[i].bound_m) + square(margins_m[i]));
  }
  return estimates;
}

std::vector<Estimate> BeamEstimator::run_trial(const Evidence& evidence, const Gap& gap,
                                               float weight, Random& random) {
  // Neighbouring beams fare alike, so a few are learnt from, and each counts for little.
  constexpr std::size_t kExamples = 15;
  constexpr float kExampleWeight = 0.15F;
  predict(evidence, gap, /*trial=*/true);
  std::vector<Estimate> estimates(gap.count);
  for (std::size_t i = 0; i < gap.count; ++i) estimates[i] = bounds_.estimate(risks_[i], 0);

  const std::size_t stride = std::max<std::size_t>(gap.count / kExamples, 1);
  for (std::size_t i = random.below(stride); i < gap.count; i += stride) {
    const float truth_m = evidence.frame.scan.ranges_m[gap.beam(i, evidence.frame.scan.size())];
    if (std::isnan(truth_m)) continue;
    // No return may be a dropout on any surface, so it says nothing of where the beam ended.
    if (std::isfinite(truth_m)) model_.learn(finder_.hits(i), truth_m, kExampleWeight * weight);
    bounds_.learn(risks_[i], truth_m, kExampleWeight * weight);
  }
  bounds_.refresh();
  return estimates;
}

float BeamEstimator::guess_bound_m(std::size_t offset) const {
  constexpr float kUnlikely = 0.1F;
  const bool is_guess = posteriors_[offset].surfaces < kUnlikely && !risks_[offset].may_be_blocked;
  return is_guess ? bounds_.calibrated_bound_m(risks_[offset]) : 0;
}

}  // namespace navmend::lidar
