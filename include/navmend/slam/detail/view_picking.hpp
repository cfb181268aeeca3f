#pragma once

#include <vector>

#include "navmend/slam/detail/keyframe_map.hpp"

namespace navmend::slam {

/// Picks up to `most` of the candidates that show the surroundings of `pose` best: close to it, and
/// unlike each other. Among equals, those nearer in time to `scan`.
std::vector<Link> pick_views(const KeyframeMap& graph, const std::vector<Link>& candidates,
                             const Pose2& pose, std::int64_t scan, std::size_t most);

}  // namespace navmend::slam
