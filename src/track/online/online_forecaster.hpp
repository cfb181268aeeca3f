#pragma once

#include <vector>

#include "track/forecaster.hpp"
#include "track/online/linear_expert.hpp"
#include "track/online/neural_expert.hpp"
#include "track/online/route_memory.hpp"

namespace navmend::track {

/// The method `auto`. It starts as constant velocity, and learns from every outcome:
///
/// 1. Regressions with a long memory correct constant velocity. Their mean is the base path.
/// 2. Regressions with a short memory, a network and the route memory each correct the base.
/// 3. A regression per step and axis weighs all of these by their recent errors: stacking
///    (Wolpert, 1992; Breiman, 1996).
/// 4. While the result does no better than constant velocity, it gives way to that, which is a
///    strong baseline (Schoeller et al., 2020).
class OnlineForecaster final : public Forecaster {
 public:
  OnlineForecaster(int history, int horizon);

  [[nodiscard]] Prediction predict(const Window& window) const override;
  void learn(const Window& window, const Prediction& prediction, const Path& truth) override;
  void serialize(Archive& archive) override;

 private:
  [[nodiscard]] double trust() const;
  [[nodiscard]] RowWeight weigh(const Eigen::VectorXd& errors_m, const MotionFrame& frame);
  void learn_blends(const std::vector<Path>& parts, const Path& truth,
                    const Eigen::VectorXd& errors_m, int axes);

  int horizon_;
  std::vector<LinearExpert> long_memory_;
  std::vector<LinearExpert> short_memory_;
  NeuralExpert neural_;
  RouteMemory route_;
  std::vector<learn::Ridge> blends_;  ///< By step, then axis.
  RunningErrors usual_;
  double own_error_m_ = 0;  ///< Recent sums: before step 4, and of constant velocity.
  double steady_error_m_ = 0;
  std::int64_t rows_ = 0;
};

}  // namespace navmend::track
