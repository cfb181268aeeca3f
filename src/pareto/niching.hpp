#pragma once

#include <Eigen/Core>

#include "pareto/search.hpp"

namespace navmend::pareto {

/// Indices by non-dominated rank: the best front, then the best of the rest, and so on until the
/// fronts hold at least `enough`.
std::vector<std::vector<int>> sort_into_fronts(const std::vector<Solution>& pool,
                                               std::size_t enough);

/// NSGA-III's survival (Deb and Jain, 2014, algorithms 1 to 4): whole fronts while they fit, then
/// members of the next one from the reference lines that have the fewest survivors.
class Niching {
 public:
  Niching(int objectives, int population);

  /// Moves the survivors to the start of the pool.
  void select(std::vector<Solution>& pool, Random& random);

 private:
  /// The members' objectives, a column each, from the ideal point over the hyperplane's intercepts.
  [[nodiscard]] Eigen::MatrixXd normalize(const std::vector<Solution>& pool,
                                          const std::vector<int>& members);

  std::size_t population_;
  Eigen::MatrixXd lines_;  ///< A unit vector per row.
  Eigen::VectorXd ideal_;
  Eigen::VectorXd range_;     ///< From the ideal point to the last intercepts.
  Eigen::MatrixXd extremes_;  ///< A column per objective, kept over generations.
};

}  // namespace navmend::pareto
