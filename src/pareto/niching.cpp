#include "pareto/niching.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <numeric>

#include "navmend/core/detail/numbers.hpp"

namespace navmend::pareto {
namespace {

struct Candidate {
  int index;
  double distance;
};

/// Takes candidates from the least crowded lines until `survivors` is `wanted` long.
void fill_niches(std::vector<std::vector<Candidate>>& waiting, std::vector<int>& crowds,
                 std::size_t wanted, Random& random, std::vector<int>& survivors) {
  std::vector<int> lines(waiting.size());
  std::iota(lines.begin(), lines.end(), 0);
  for (int crowd = 0; survivors.size() < wanted; ++crowd) {
    random.shuffle(lines);
    for (const int line : lines) {
      std::vector<Candidate>& candidates = waiting[line];
      if (crowds[line] != crowd || candidates.empty() || survivors.size() == wanted) continue;
      const auto nearer = [](const auto& a, const auto& b) { return a.distance < b.distance; };
      const auto chosen = crowd == 0
                              ? std::min_element(candidates.begin(), candidates.end(), nearer)
                              : candidates.begin() + random.below(candidates.size());
      survivors.push_back(chosen->index);
      candidates.erase(chosen);
      ++crowds[line];
    }
  }
}

}  // namespace

// In lexicographic order no solution dominates an earlier one, so each is compared only with those
// already placed (Zhang et al., 2015).
std::vector<std::vector<int>> sort_into_fronts(const std::vector<Solution>& pool,
                                               std::size_t enough) {
  std::vector<int> order(pool.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return pool[a].objectives < pool[b].objectives; });
  std::vector<std::vector<int>> fronts;
  for (std::size_t placed = 0; placed < enough; placed += fronts.back().size()) {
    std::vector<int>& front = fronts.emplace_back();
    std::vector<int> rest;
    for (const int index : order) {
      const auto beats = [&](int other) { return dominates(pool[other], pool[index]); };
      (std::any_of(front.rbegin(), front.rend(), beats) ? rest : front).push_back(index);
    }
    order = std::move(rest);
  }
  return fronts;
}

Niching::Niching(int objectives, int population)
    : population_(population),
      ideal_(Eigen::VectorXd::Constant(objectives, kInf)),
      range_(Eigen::VectorXd::Ones(objectives)),
      extremes_(objectives, 0) {
  const std::vector<std::vector<double>> points = reference_points(objectives, population);
  lines_.resize(static_cast<Eigen::Index>(points.size()), objectives);
  for (Eigen::Index i = 0; i < lines_.rows(); ++i) {
    lines_.row(i) = Eigen::VectorXd::Map(points[i].data(), objectives).normalized();
  }
}

Eigen::MatrixXd Niching::normalize(const std::vector<Solution>& pool,
                                   const std::vector<int>& members) {
  constexpr double kOnAxis = 1e-3;  // Closer than this, the better solution is the extreme one.
  constexpr double kOffAxisWeight = 1e6;
  const Eigen::Index objectives = ideal_.size();
  const auto count = static_cast<Eigen::Index>(members.size());
  Eigen::MatrixXd points(objectives, count + extremes_.cols());
  for (Eigen::Index i = 0; i < count; ++i) {
    points.col(i) = Eigen::VectorXd::Map(pool[members[i]].objectives.data(), objectives);
  }
  points.rightCols(extremes_.cols()) = extremes_;
  ideal_ = ideal_.cwiseMin(points.rowwise().minCoeff());
  points.colwise() -= ideal_;

  const Eigen::ArrayXXd scaled = points.array().colwise() / range_.array();
  const Eigen::ArrayXXd off_axis = (scaled < kOnAxis).select(0, scaled * kOffAxisWeight);
  Eigen::MatrixXd corners(objectives, objectives);
  for (Eigen::Index axis = 0; axis < objectives; ++axis) {
    Eigen::ArrayXXd achievement = off_axis;
    achievement.row(axis) = scaled.row(axis);
    Eigen::Index best = 0;
    achievement.colwise().maxCoeff().minCoeff(&best);
    corners.col(axis) = points.col(best);
  }
  extremes_ = corners.colwise() + ideal_;

  // Extreme points that span no proper hyperplane give way to the worst values.
  const Eigen::VectorXd worst = points.rowwise().maxCoeff();
  const Eigen::VectorXd intercepts =
      corners.transpose().partialPivLu().solve(Eigen::VectorXd::Ones(objectives)).cwiseInverse();
  const bool is_proper =
      intercepts.allFinite() && (intercepts.array() > 1e-6 * worst.array()).all();
  range_ = is_proper ? intercepts.cwiseMin(worst).eval() : worst;
  range_ = (range_.array() > 0).select(range_, 1);
  return points.leftCols(count).array().colwise() / range_.array();
}

void Niching::select(std::vector<Solution>& pool, Random& random) {
  const std::vector<std::vector<int>> fronts = sort_into_fronts(pool, population_);
  std::vector<int> members;
  for (const std::vector<int>& front : fronts)
    members.insert(members.end(), front.begin(), front.end());
  std::vector<int> survivors(members.begin(), members.end() - fronts.back().size());

  const Eigen::MatrixXd points = normalize(pool, members);
  std::vector<int> crowds(lines_.rows());
  std::vector<std::vector<Candidate>> waiting(lines_.rows());
  Eigen::VectorXd along(lines_.rows());
  for (std::size_t i = 0; i < members.size(); ++i) {
    const auto point = points.col(static_cast<Eigen::Index>(i));
    along.noalias() = lines_.lazyProduct(point);
    Eigen::Index line = 0;
    const double length = along.maxCoeff(&line);
    if (i < survivors.size()) {
      ++crowds[line];
    } else {
      const double aside = std::sqrt(std::max(0.0, point.squaredNorm() - square(length)));
      waiting[line].push_back({members[i], aside});
    }
  }
  fill_niches(waiting, crowds, population_, random, survivors);

  std::sort(survivors.begin(), survivors.end());
  for (std::size_t i = 0; i < population_; ++i) std::swap(pool[i], pool[survivors[i]]);
}

}  // namespace navmend::pareto
