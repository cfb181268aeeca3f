#pragma once

#include "navmend/data/detail/drawn_map.hpp"
#include "navmend/slam/detail/keyframe_map.hpp"

namespace navmend::slam {

/// Draws the largest group of keyframes whose poses are well known relative to each other. They are
/// drawn oldest first, so that what has moved is drawn over, but not one that contradicts most of
/// what is there. Cells are 5 cm, or coarser for a site of over 40 million of them.
DrawnMap draw_map(const KeyframeMap& graph, const Pose2& map_from_graph);

}  // namespace navmend::slam
