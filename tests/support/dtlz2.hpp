#pragma once

#include "navmend/core/detail/numbers.hpp"
#include "navmend/pareto/detail/optimizer.hpp"

namespace navmend::pareto {

/// The test problem DTLZ2 (Deb et al., 2005) with three objectives and twelve variables. Its front
/// is an eighth of the unit sphere.
inline Problem dtlz2() {
  constexpr int kVariables = 12;
  return {kVariables, 3, [](const double* x, double* objectives) {
            double radius = 1;
            for (int i = 2; i < kVariables; ++i) radius += square(x[i] - 0.5);
            const double across = radius * std::cos(x[0] * kPi / 2);
            objectives[0] = across * std::cos(x[1] * kPi / 2);
            objectives[1] = across * std::sin(x[1] * kPi / 2);
            objectives[2] = radius * std::sin(x[0] * kPi / 2);
          }};
}

/// Where the 91 reference lines meet that front.
inline std::vector<std::vector<double>> dtlz2_targets() {
  std::vector<std::vector<double>> targets = reference_points(3, 91);
  for (std::vector<double>& target : targets) {
    const double length = std::hypot(target[0], target[1], target[2]);
    for (double& value : target) value /= length;
  }
  return targets;
}

}  // namespace navmend::pareto
