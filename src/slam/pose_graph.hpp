#pragma once

#include <vector>

#include "navmend/slam/detail/keyframe_map.hpp"

namespace navmend::slam {

/// Moves the `movable` keyframes so that the closure holds, by Gauss-Newton on the pose graph (Lu
/// and Milios, 1997). The other edges take the present poses as their measurements, which sum up
/// all earlier closures, and each gives way by its covariance. The oldest keyframe stays put.
void optimize_pose_graph(std::vector<Keyframe>& keyframes, const std::vector<Link>& movable,
                         const Closure& closure);

}  // namespace navmend::slam
