#include "slam/pose_graph.hpp"

#include <Eigen/LU>
#include <Eigen/SparseCholesky>
#include <algorithm>
#include <utility>

namespace navmend::slam {
namespace {

constexpr int kFixed = -1;

struct Edge {
  KeyframeId a;
  KeyframeId b;
  Pose2 a_from_b;
  Eigen::Matrix3d information;  ///< Of b's pose, along the map's axes.
};

/// Adds an edge's terms to the lower triangle of the normal equations.
void add_edge(const Edge& edge, const std::vector<Keyframe>& keyframes,
              const std::vector<int>& columns, std::vector<Eigen::Triplet<double>>& hessian,
              Eigen::VectorXd& gradient) {
  const Pose2& a = keyframes[edge.a].pose;
  const Pose2& b = keyframes[edge.b].pose;
  const Pose2 wanted = a * edge.a_from_b;
  const Eigen::Vector3d miss(b.x_m - wanted.x_m, b.y_m - wanted.y_m,
                             wrap_angle(b.yaw_rad - wanted.yaw_rad));
  const Eigen::Matrix3d by_b = Eigen::Matrix3d::Identity();
  Eigen::Matrix3d by_a = -by_b;
  by_a.col(2).head<2>() << wanted.y_m - a.y_m, a.x_m - wanted.x_m;

  const std::pair<int, const Eigen::Matrix3d*> ends[] = {{columns[edge.a], &by_a},
                                                         {columns[edge.b], &by_b}};
  for (const auto& [row, left] : ends) {
    if (row == kFixed) continue;
    gradient.segment<3>(row) += left->transpose() * edge.information * miss;
    for (const auto& [column, right] : ends) {
      if (column == kFixed || column > row) continue;
      const Eigen::Matrix3d block = left->transpose() * edge.information * *right;
      for (int i = 0; i < 9; ++i) hessian.emplace_back(row + i % 3, column + i / 3, block(i));
    }
  }
}

std::vector<Edge> edges_of(const std::vector<Keyframe>& keyframes, const std::vector<Link>& movable,
                           const std::vector<int>& columns, const Closure& closure) {
  // The closure gets the least covariance that an edge can have, so that it all but holds.
  const PoseCovariance least = covariance_of(0.005, 0.001);
  std::vector<Edge> edges = {{closure.a, closure.b, closure.a_from_b, least.inverse()}};
  for (const Link& node : movable) {
    if (columns[node.to] == kFixed) continue;
    const Keyframe& from = keyframes[node.to];
    const Pose2 from_map = from.pose.inverse();
    for (const Link& link : from.links) {
      if (columns[link.to] > columns[node.to] ||
          std::minmax(node.to, link.to) == std::minmax(closure.a, closure.b)) {
        continue;
      }
      const Pose2& to = keyframes[link.to].pose;
      const PoseCovariance covariance = transformed({-to.x_m, -to.y_m, 0}, link.covariance) + least;
      edges.push_back({node.to, link.to, from_map * to, covariance.inverse()});
    }
  }
  return edges;
}

}  // namespace

void optimize_pose_graph(std::vector<Keyframe>& keyframes, const std::vector<Link>& movable,
                         const Closure& closure) {
  constexpr int kMostIterations = 4;
  constexpr double kLinearRad = 0.01;  // A step that turns nothing further needs no second one.

  const auto oldest = std::min_element(
      movable.begin(), movable.end(),
      [&](const Link& a, const Link& b) { return keyframes[a.to].scan < keyframes[b.to].scan; });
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
