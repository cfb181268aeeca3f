#pragma once

#include <memory>

#include "navmend/core/time.hpp"
#include "navmend/data/occupancy_grid.hpp"

namespace navmend {

/// The map that a localizer works in, from this time on.
struct MapUpdate {
  Time time;
  std::shared_ptr<const OccupancyGrid> grid;
};

/// How a pose stands against one scan.
struct PoseCheck {
  Time time;  ///< Of the scan.
  /// The share of its returns in mapped space that lie on the map's walls, at or close to the pose.
  /// NaN without a map, and where too little of the scan is in it.
  float map_fit = kNaNf;
  float error_m = kNaNf;  ///< From where the scans put the robot.
  /// The least error that the scans could show in every direction; +inf where they cannot tell.
  float least_error_m = kInff;
  bool is_lost = false;
};

}  // namespace navmend
