#pragma once

#include <Eigen/Core>

#include "navmend/core/pose2.hpp"

namespace navmend::slam {

/// Of a small motion: along x and y, and a turn about the origin of the frame that it is given in.
/// Covariances of independent errors add up once they are in one frame.
using PoseCovariance = Eigen::Matrix3d;

inline PoseCovariance covariance_of(double position_m, double yaw_rad) {
  return Eigen::Vector3d(square(position_m), square(position_m), square(yaw_rad)).asDiagonal();
}

/// From frame b to frame a, by the adjoint of SE(2) (Barfoot and Furgale, 2014).
inline PoseCovariance transformed(const Pose2& a_from_b, const PoseCovariance& in_b) {
  const double c = std::cos(a_from_b.yaw_rad);
  const double s = std::sin(a_from_b.yaw_rad);
  Eigen::Matrix3d adjoint;
  adjoint << c, -s, a_from_b.y_m, s, c, -a_from_b.x_m, 0, 0, 1;
  return adjoint * in_b * adjoint.transpose();
}

/// The standard deviation of a point's place at a typical indoor range from the origin.
inline double point_sigma_m(const PoseCovariance& covariance) {
  constexpr double kRangeM = 3;
  return std::sqrt(covariance(0, 0) + covariance(1, 1) + square(kRangeM) * covariance(2, 2));
}

}  // namespace navmend::slam
