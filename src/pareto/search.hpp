#pragma once

#include "navmend/base/detail/random.hpp"
#include "navmend/pareto/detail/optimizer.hpp"

/// What the optimizers share.
namespace navmend::pareto {

/// Whether `a` is no worse than `b` in any objective.
inline bool covers(const Solution& a, const Solution& b) {
  for (std::size_t i = 0; i < a.objectives.size(); ++i) {
    if (a.objectives[i] > b.objectives[i]) return false;
  }
  return true;
}

inline bool dominates(const Solution& a, const Solution& b) {
  return covers(a, b) && !covers(b, a);
}

/// Moves the variables inside their limits, and computes the objectives.
void evaluate(const Problem& problem, Solution& solution);

std::vector<Solution> random_population(const Problem& problem, int count, Random& random);

/// An index, drawn in proportion to its weight.
std::size_t roulette(const std::vector<double>& weights, Random& random);

Front nsga3(const Problem& problem, const SearchOptions& options);
Front mopso(const Problem& problem, const SearchOptions& options);
Front mogwo(const Problem& problem, const SearchOptions& options);
Front momvo(const Problem& problem, const SearchOptions& options);

}  // namespace navmend::pareto
