#pragma once

#include <memory>

#include "navmend/data/occupancy_grid.hpp"
#include "navmend/data/scan.hpp"

namespace navmend::slam {

/// Stands for the software that consumes scans, to measure what a blind sector does to it. It takes
/// every range at face value, estimates and the robot's own body included. It matches each scan
/// against one shortly before, as laser odometry does, and then against a map.
class PlainLocalizer {
 public:
  struct Poses {
    Pose2 by_odometry;  ///< Starts at the origin, and drifts.
    Pose2 in_map;
    bool fits_map = false;  ///< Otherwise in_map was carried on by odometry.
  };

  PlainLocalizer(const OccupancyGrid& map, const Pose2& start);
  ~PlainLocalizer();

  Poses track(Scan scan);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace navmend::slam
