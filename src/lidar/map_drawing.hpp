#pragma once

#include "lidar/view_graph.hpp"
#include "navmend/data/occupancy_grid.hpp"

namespace navmend::lidar {

/// Draws the keyframes, oldest first, so that what has moved is drawn over. Cells are 5 cm, or
/// coarser for a site of over 40 million of them.
OccupancyGrid draw_map(const ViewGraph& graph, const Pose2& map_from_graph);

}  // namespace navmend::lidar
