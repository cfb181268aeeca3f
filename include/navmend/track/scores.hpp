#pragma once

#include <cstddef>
#include <vector>

#include "navmend/track/training.hpp"

namespace navmend::track {

/// How one method forecast poses that it was not fitted on, by the paper's equation 4.
struct Score {
  Method method = Method::kCv;
  pareto::Optimizer optimizer{};  ///< These three are for `mmp` alone.
  pareto::Selector selector{};
  pareto::Solution weighting;

  double ade_m = kNaN;    ///< The mean error over all steps,
  double nlade_m = kNaN;  ///< over those where the true path bends, if any,
  double fde_m = kNaN;    ///< and at the last step.
  double coverage = kNaN;
  double training_s = 0;
  double forecast_s = 0;  ///< Of one, with its online update.
};

struct Scores {
  Shape shape;
  std::size_t training_poses = 0;
  std::size_t test_poses = 0;
  std::size_t forecasts = 0;
  double curved_share = 0;
  std::vector<Score> methods;  ///< Constant velocity comes first.
  pareto::Front front;         ///< By the optimizer that was asked for.
};

}  // namespace navmend::track
