#pragma once

#include <vector>

#include "navmend/slam/detail/keyframe_map.hpp"

namespace navmend::slam {

/// What a match says of two keyframes that are linked.
struct Closure {
  KeyframeId a;
  KeyframeId b;
  Pose2 a_from_b;
};

/// Moves the `movable` keyframes so that the closure holds as far as the other links allow. Those
/// are edges at rest in the present poses, which sum up all earlier closures; longer ones give
/// more. The oldest movable keyframe stays where it is.
void optimize_pose_graph(std::vector<Keyframe>& keyframes, const std::vector<Link>& movable,
                         const Closure& closure);

}  // namespace navmend::slam
