#include "navmend/slam/detail/pose_graph.hpp"

#include <Eigen/SparseCholesky>
#include <algorithm>
#include <utility>

namespace navmend::slam {
namespace {

constexpr int kFixed = -1;

struct Edge {
  Closure rest;
  double stiffness;
};

/// Adds a edge's terms to the lower triangle of the normal equations.
void add_edge(const Edge& edge, const std::vector<Keyframe>& keyframes,
              const std::vector<int>& columns, std::vector<Eigen::Triplet<double>>& hessian,
              Eigen::VectorXd& gradient) {
  constexpr double kLeverM =
      5;  // Matching fixes a heading about as well as a position this far off.
  const Pose2& a = keyframes[edge.rest.a].pose;
  const Pose2& b = keyframes[edge.rest.b].pose;
  const Pose2 wanted = a * edge.rest.a_from_b;
  const Eigen::Vector3d miss(b.x_m - wanted.x_m, b.y_m - wanted.y_m,
                             kLeverM * wrap_angle(b.yaw_rad - wanted.yaw_rad));
  const Eigen::Matrix3d by_b = Eigen::Vector3d(1, 1, kLeverM).asDiagonal();
  Eigen::Matrix3d by_a = -by_b;
  by_a.col(2).head<2>() << wanted.y_m - a.y_m, a.x_m - wanted.x_m;

  const std::pair<int, const Eigen::Matrix3d*> ends[] = {{columns[edge.rest.a], &by_a},
                                                         {columns[edge.rest.b], &by_b}};
  for (const auto& [row, left] : ends) {
    if (row == kFixed) continue;
    gradient.segment<3>(row) += edge.stiffness * left->transpose() * miss;
    for (const auto& [column, right] : ends) {
      if (column == kFixed || column > row) continue;
      const Eigen::Matrix3d block = edge.stiffness * left->transpose() * *right;
      for (int i = 0; i < 9; ++i) {
        if (i == 1 || i == 3) continue;  // x and y never mix.
        hessian.emplace_back(row + i % 3, column + i / 3, block(i));
      }
    }
  }
}

std::vector<Edge> edges_of(const std::vector<Keyframe>& keyframes, const std::vector<Link>& movable,
                           const std::vector<int>& columns, const Closure& closure) {
  constexpr double kClosureStiffness = 10;  // Well above any link, so that it all but holds.
  std::vector<Edge> edges = {{closure, kClosureStiffness}};
  for (const Link& node : movable) {
    if (columns[node.to] == kFixed) continue;
    const Keyframe& from = keyframes[node.to];
    const Pose2 from_map = from.pose.inverse();
    for (const Link& link : from.links) {
      if (columns[link.to] > columns[node.to] ||
          std::minmax(node.to, link.to) == std::minmax(closure.a, closure.b)) {
        continue;
      }
      edges.push_back({{node.to, link.to, from_map * keyframes[link.to].pose},
                       1 / square(0.5 + link.length_m)});
    }
  }
  return edges;
}

}  // namespace

void optimize_pose_graph(std::vector<Keyframe>& keyframes, const std::vector<Link>& movable,
                         const Closure& closure) {
  constexpr int kMostIterations = 4;
  constexpr double kLinearRad = 0.01;  // A step that turns nothing further needs no second one.

  const auto oldest = std::min_element(movable.begin(), movable.end(), [&](Link a, Link b) {
    return keyframes[a.to].scan < keyframes[b.to].scan;
  });
  std::vector<int> columns(keyframes.size(), kFixed);
  int size = 0;
  for (const Link& node : movable) {
    if (node.to != oldest->to) columns[node.to] = std::exchange(size, size + 3);
  }
  const std::vector<Edge> edges = edges_of(keyframes, movable, columns, closure);

  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    std::vector<Eigen::Triplet<double>> terms;
    Eigen::VectorXd gradient = Eigen::VectorXd::Zero(size);
    for (const Edge& edge : edges) add_edge(edge, keyframes, columns, terms, gradient);
    Eigen::SparseMatrix<double> hessian(size, size);
    hessian.setFromTriplets(terms.begin(), terms.end());
    const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver(hessian);
    if (solver.info() != Eigen::Success) return;
    const Eigen::VectorXd step = solver.solve(-gradient);
    if (!step.allFinite()) return;

    double most_rad = 0;
    for (const Link& node : movable) {
      const int column = columns[node.to];
      if (column == kFixed) continue;
      Pose2& pose = keyframes[node.to].pose;
      pose = {pose.x_m + step[column], pose.y_m + step[column + 1],
              wrap_angle(pose.yaw_rad + step[column + 2])};
      most_rad = std::max(most_rad, std::abs(step[column + 2]));
    }
    if (most_rad < kLinearRad) return;
  }
}

}  // namespace navmend::slam
