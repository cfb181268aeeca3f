#pragma once

#include <array>
#include <cstddef>

#include "navmend/core/calibrator.hpp"

namespace navmend::gnss {

/// The ages at which trial predictions are scored. Blends and bounds are learnt for each, and
/// interpolated between them.
inline constexpr std::array<float, 4> kHorizonsS = {1, 3, 9, 28};
inline constexpr std::size_t kHorizons = kHorizonsS.size();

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

/// The 95% bound of one predictor as it grows with age, from the errors of its trials.
class BoundCurve {
 public:
  /// A predictor that `is_settling` gets better as it runs, so its old errors overstate the new.
  explicit BoundCurve(bool is_settling = false) noexcept;

  /// How hard an outage from now on looks: the latest trials' mean error at the first horizon, and
  /// some of the usual one. 0 until there are a few.
  [[nodiscard]] float scale() const noexcept;

  /// `scale` is what scale() was at the trial's start.
  void observe(std::size_t horizon, float age_s, float error_m, float scale) noexcept;

  /// Never falls with age. Beyond what has been tried, it grows as if the robot kept manoeuvring.
  [[nodiscard]] float bound_m(float age_s, float scale) const noexcept;

  [[nodiscard]] bool is_calibrated() const noexcept;

 private:
  std::array<Calibrator, kHorizons> calibrators_;
  std::array<float, kHorizons> ages_s_{};  ///< The mean age at which the trials were scored.
  bool is_settling_;
  float recent_error_m_ = 0;
  float usual_error_m_ = 0;
  float errors_seen_ = 0;
};

}  // namespace navmend::gnss
