#pragma once

#include <array>
#include <cstddef>

namespace navmend::gnss {

/// The ages at which trial predictions are scored. Blends and bounds are learnt for each, and
/// interpolated between them.
inline constexpr std::array<float, 4> kHorizonsS = {1, 3, 9, 28};
inline constexpr std::size_t kHorizons = kHorizonsS.size();

/// A predictor's mean error in all its trials of one length, for the summary.
struct TrialErrors {
  static constexpr std::size_t kHorizon = 2;

  void add(std::size_t horizon, float age_s, float error_m) noexcept {
    if (horizon != kHorizon || age_s > 1.5F * kHorizonsS[kHorizon]) return;
    mean_m += (error_m - mean_m) / static_cast<float>(++count);
  }

  float mean_m = 0;
  unsigned count = 0;
};

/// The weights for an age, from those that `weights_at(horizon)` gives.
template <class WeightsAt>
auto weights_for(float age_s, const WeightsAt& weights_at) noexcept {
  std::size_t below = 0;
  while (below + 1 < kHorizons && age_s >= kHorizonsS[below + 1]) ++below;
  auto weights = weights_at(below);
  if (below + 1 == kHorizons || age_s <= kHorizonsS[below]) return weights;
  const float share =
      (1 - kHorizonsS[below] / age_s) / (1 - kHorizonsS[below] / kHorizonsS[below + 1]);
  const auto& above = weights_at(below + 1);
  for (std::size_t i = 0; i < weights.size(); ++i) weights[i] += share * (above[i] - weights[i]);
  return weights;
}

}  // namespace navmend::gnss
