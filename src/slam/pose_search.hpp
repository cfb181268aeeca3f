#pragma once

#include <vector>

#include "navmend/slam/detail/registration.hpp"

namespace navmend::slam {

/// Tries every pose within 1.5 m and `yaw_span_rad` of the prior's on a coarse grid, as
/// in correlative scan matching (Olson, 2009), and aligns
/// from the most promising. Returns distinct matches, best score first; at least one.
std::vector<Match> search_poses(const std::vector<scan2d::TimedSurfel>& surfels,
                                const scan2d::SurfelMap& map, const PosePrior& prior,
                                double yaw_span_rad);

}  // namespace navmend::slam
