#include "navmend/pareto/detail/optimizer.hpp"

#include <algorithm>
#include <numeric>

#include "navmend/core/detail/numbers.hpp"
#include "pareto/search.hpp"

namespace navmend::pareto {
namespace {

/// Every way to share `divisions` among the objectives, over `divisions`.
std::vector<std::vector<double>> simplex_grid(int objectives, int divisions) {
  std::vector<bool> is_bar(divisions + objectives - 1);
  std::fill(is_bar.begin() + divisions, is_bar.end(), true);
  std::vector<std::vector<double>> points;
  do {
    std::vector<double>& point = points.emplace_back(objectives);
    std::size_t axis = 0;
    for (const bool bar : is_bar) {
      if (bar) {
        ++axis;
      } else {
        point[axis] += 1.0 / divisions;
      }
    }
  } while (std::next_permutation(is_bar.begin(), is_bar.end()));
  return points;
}

}  // namespace

Front optimize(Optimizer optimizer, const Problem& problem, const SearchOptions& options) {
  constexpr std::array kSearches = {nsga3, mopso, mogwo, momvo};
  Front front = kSearches[static_cast<int>(optimizer)](problem, options);
  std::stable_sort(front.begin(), front.end(), [](const Solution& a, const Solution& b) {
    return a.objectives < b.objectives;
  });
  const auto is_twin = [](const Solution& a, const Solution& b) {
    return a.objectives == b.objectives;
  };
  front.erase(std::unique(front.begin(), front.end(), is_twin), front.end());
  return front;
}

std::vector<std::vector<double>> reference_points(int objectives, int most) {
  int divisions = 1;
  for (std::int64_t count = objectives;; ++divisions) {
    count = count * (objectives + divisions) / (divisions + 1);
    if (count > most) return simplex_grid(objectives, divisions);
  }
}

double igd(const Front& front, const std::vector<std::vector<double>>& targets) {
  double sum = 0;
  for (const std::vector<double>& target : targets) {
    double nearest = kInf;
    for (const Solution& solution : front) {
      const double squared =
          std::inner_product(target.begin(), target.end(), solution.objectives.begin(), 0.0,
                             std::plus<>(), [](double a, double b) { return square(a - b); });
      nearest = std::min(nearest, squared);
    }
    sum += std::sqrt(nearest);
  }
  return sum / static_cast<double>(targets.size());
}

}  // namespace navmend::pareto
