#pragma once

#include "lidar/fill/range_posterior.hpp"
#include "navmend/core/detail/calibrator.hpp"
#include "navmend/lidar/detail/filler.hpp"

namespace navmend::lidar {

/// A posterior, as far as its bound depends on it.
struct RiskFeatures {
  float range_m = kNaNf;  ///< If the beam returns.
  float scale_m = 1;      ///< A guess at its error, if it is the right surface.
  float reach_m = 0;
  /// From 0 to 1: the evidence that the beam ends elsewhere, or that its surface comes and goes.
  float contested = 0;
  bool on_surface = false;      ///< It probably ends on a known surface within reach.
  bool may_be_blocked = false;  ///< By a tracked object.
  Logistic::Features risks{};
  Logistic::Features openness{};
};

/// One for each posterior of a gap. `fit` is that of the scan's match.
void make_risk_features(const std::vector<RangePosterior>& posteriors, double step_rad, float fit,
                        float reach_m, std::vector<RiskFeatures>& risks);

/// Gives estimates their 95% bounds. It learns the risk that one is well off, sorts them into
/// classes by that, and calibrates each class on its own errors: Mondrian conformal prediction
/// (Vovk, Gammerman and Shafer, 2005).
class BeamBounds {
 public:
  explicit BeamBounds(const FillWeights& weights);

  /// Overwrites its own weights with those that it has learnt.
  void store(FillWeights& weights) const;

  /// "No return" is bounded too: there is none within the reach less the bound. See UsualView for
  /// `remoteness`, which is 0 in a trial.
  [[nodiscard]] Estimate estimate(const RiskFeatures& risk, float remoteness) const;

  /// The bound that the errors alone give, before estimate() widens it for safety.
  [[nodiscard]] float calibrated_bound_m(const RiskFeatures& risk) const {
    return calibrated_bound_m(risk, class_of(risk));
  }

  /// `truth_m` may be +inf.
  void learn(const RiskFeatures& risk, float truth_m, float weight);

  /// Makes what was learnt count in estimate().
  void refresh();

 private:
  static constexpr std::size_t kSafeClasses = 4;
  static constexpr std::size_t kRiskClasses = 12;
  static constexpr std::size_t kClasses = kRiskClasses + 2;  ///< The last two are of open beams.

  [[nodiscard]] std::size_t class_of(const RiskFeatures& risk) const;
  [[nodiscard]] float calibrated_bound_m(const RiskFeatures& risk, std::size_t kind) const;

  Logistic risk_;
  Logistic overshoot_;
  Logistic no_return_;
  std::array<Calibrator, kClasses> calibrators_;
  std::array<float, kClasses> factors_{};
  std::array<float, kClasses> remote_factors_{};
  float dropouts_ = 0.02F;  ///< The share of beams that do not return from a known surface.
};

}  // namespace navmend::lidar
