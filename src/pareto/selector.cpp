#include "navmend/pareto/detail/selector.hpp"

#include <Eigen/Core>
#include <algorithm>

namespace navmend::pareto {
namespace {

/// A row per solution.
using Costs = Eigen::ArrayXXd;

Costs divided(const Costs& costs, const Eigen::ArrayXXd& by_column) {
  return costs.rowwise() / (by_column > 0).select(by_column, 1).row(0);
}

Costs above_best(const Costs& costs) { return costs.rowwise() - costs.colwise().minCoeff(); }

/// Each column from 0 for its best to 1 for its worst.
Costs regrets(const Costs& costs) {
  const Costs above = above_best(costs);
  return divided(above, above.colwise().maxCoeff());
}

Eigen::ArrayXd vikor(const Costs& costs) {
  const Costs regret = regrets(costs);
  return (regrets(regret.rowwise().sum()) + regrets(regret.rowwise().maxCoeff())) / 2;
}

Eigen::ArrayXd topsis(const Costs& costs) {
  const Costs scaled = divided(costs, costs.square().colwise().sum().sqrt());
  const Eigen::ArrayXd to_best = above_best(scaled).square().rowwise().sum().sqrt();
  const Eigen::ArrayXd to_worst = above_best(-scaled).square().rowwise().sum().sqrt();
  return (to_best > 0).select(to_worst / (to_best + to_worst), 1);
}

Eigen::ArrayXd grey(const Costs& costs) {
  constexpr double kDistinguishing = 0.5;
  return (kDistinguishing / (regrets(costs) + kDistinguishing)).rowwise().mean();
}

}  // namespace

std::vector<double> grades(Selector selector, const Front& front) {
  constexpr std::array kGraders = {vikor, topsis, grey};
  Costs costs(front.size(), front[0].objectives.size());
  for (Eigen::Index row = 0; row < costs.rows(); ++row) {
    costs.row(row) = Eigen::ArrayXd::Map(front[row].objectives.data(), costs.cols());
  }
  const Eigen::ArrayXd graded = kGraders[static_cast<int>(selector)](costs);
  return {graded.begin(), graded.end()};
}

std::size_t select(Selector selector, const Front& front) {
  const std::vector<double> graded = grades(selector, front);
  return (selector == Selector::kVikor ? std::min_element(graded.begin(), graded.end())
                                       : std::max_element(graded.begin(), graded.end())) -
         graded.begin();
}

}  // namespace navmend::pareto
