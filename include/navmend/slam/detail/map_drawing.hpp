#pragma once

#include "navmend/data/occupancy_grid.hpp"
#include "navmend/slam/detail/keyframe_map.hpp"

namespace navmend::slam {

/// Draws the keyframes, oldest first, so that what has moved is drawn over. Cells are 5 cm, or
/// coarser for a site of over 40 million of them.
OccupancyGrid draw_map(const KeyframeMap& graph, const Pose2& map_from_graph);

}  // namespace navmend::slam
