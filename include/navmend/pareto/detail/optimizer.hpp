#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace navmend::pareto {

/// Objectives to minimise, over variables from 0 to 1.
struct Problem {
  int variables = 0;
  int objectives = 0;  ///< At least two.
  std::function<void(const double* variables, double* objectives)>
      evaluate;  ///< Gives finite ones.
};

struct Solution {
  std::vector<double> variables;
  std::vector<double> objectives;
};

/// Solutions of which none is better than another in every objective.
using Front = std::vector<Solution>;

enum class Optimizer : std::uint8_t { kNsga3, kMopso, kMogwo, kMomvo };

inline constexpr std::array<std::string_view, 4> kOptimizerNames = {"nsga3", "mopso", "mogwo",
                                                                    "momvo"};

constexpr std::string_view to_string(Optimizer optimizer) {
  return kOptimizerNames[static_cast<int>(optimizer)];
}

struct SearchOptions {
  int population = 92;  ///< At least four; also the most solutions in the result.
  int generations = 250;
  std::uint64_t seed = 1;
};

/// The front that an optimizer finds, sorted by the first objective.
Front optimize(Optimizer optimizer, const Problem& problem, const SearchOptions& options = {});

/// Das and Dennis's even grid on the unit simplex: the finest that has at most `most` points, but
/// at least its corners. NSGA-III takes one for its population.
std::vector<std::vector<double>> reference_points(int objectives, int most);

/// Inverted generational distance: the mean way from each target to its nearest solution.
double igd(const Front& front, const std::vector<std::vector<double>>& targets);

}  // namespace navmend::pareto
