#pragma once

#include <vector>

#include "navmend/scan2d/detail/surfel_map.hpp"

namespace navmend::slam {

/// What is believed of a pose before matching. Deviations are one sigma.
struct PosePrior {
  /// How far a surfel at a typical range may be from where the pose puts it.
  [[nodiscard]] double doubt_m() const { return position_m + 3 * yaw_rad; }

  Pose2 pose;
  double position_m = 1;
  double yaw_rad = 1;
  double twist_rad = 0;  ///< Of the turn per period that the scan was straightened with.
};

struct Match {
  Pose2 pose;
  double twist_rad = 0;  ///< To add to the turn per period.
  double fit = 0;        ///< The share of the surfels that lie on the map's, softly counted.
  double score = 0;      ///< The fit, less a penalty for leaving the prior.
  double min_eigenvalue =
      0;                ///< How many surfels' worth hold the position in its weakest direction.
  double offset_m = 0;  ///< How far the surfels lie in front of the map's on average.
};

/// Point-to-line ICP with robust weights, coarse to fine, from `start`. It finds poses that are
/// within about 0.3 m and 5 degrees of that.
Match align(const std::vector<scan2d::TimedSurfel>& surfels, const scan2d::SurfelMap& map,
            const PosePrior& prior, const Pose2& start);

/// At most `most` of them, evenly picked.
std::vector<scan2d::TimedSurfel> sample_of(const std::vector<scan2d::TimedSurfel>& surfels,
                                           std::size_t most);

}  // namespace navmend::slam
