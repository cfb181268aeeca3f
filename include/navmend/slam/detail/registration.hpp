#pragma once

#include <vector>

#include "navmend/scan2d/detail/surfel_map.hpp"
#include "navmend/slam/detail/pose_covariance.hpp"

namespace navmend::slam {

/// What is believed of a pose before matching. Deviations are one sigma.
struct PosePrior {
  /// How far a surfel at a typical range may be from where the pose puts it.
  [[nodiscard]] double point_sigma_m() const { return position_m + 3 * yaw_rad; }

  Pose2 pose;
  double position_m = 1;
  double yaw_rad = 1;
  double twist_rad = 0;  ///< Of the turn per period that the scan was deskewed with.
};

struct Match {
  Pose2 pose;
  double twist_rad = 0;  ///< To add to the turn per period.
  double fit = 0;        ///< The share of the surfels that lie on the map's, softly counted.
  double score = 0;      ///< The fit, less a penalty for leaving the prior.
  /// Of the position's Hessian: how many surfels' worth hold it in its weakest direction.
  double min_eigenvalue = 0;
  double offset_m = 0;  ///< How far the surfels lie in front of the map's on average.
  /// What the surfels alone say of the pose, in the scanner's frame. Singular along a corridor.
  Eigen::Matrix3d information = Eigen::Matrix3d::Zero();
  /// What other poses that fit nearly as well add to its covariance.
  PoseCovariance ambiguity = PoseCovariance::Zero();
};

/// Point-to-line ICP (Censi, 2008) with robust weights, coarse to fine, from `start`. It finds
/// poses that are within about 0.3 m and 5 degrees of that.
Match align(const std::vector<scan2d::TimedSurfel>& surfels, const scan2d::SurfelMap& map,
            const PosePrior& prior, const Pose2& start);

/// Of a match's pose in the scanner's frame, given that of its prior.
PoseCovariance posterior_covariance(const Match& match, const PoseCovariance& prior);

/// At most `most` of them, evenly picked.
std::vector<scan2d::TimedSurfel> sample_of(const std::vector<scan2d::TimedSurfel>& surfels,
                                           std::size_t most);

}  // namespace navmend::slam
