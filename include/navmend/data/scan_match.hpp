// What scan matching found of one scan's motion, as the engine emits it for later stages.
#pragma once

#include <array>

#include "navmend/core/pose2.hpp"
#include "navmend/core/time.hpp"

namespace navmend {

/// How a scanner moved from one scan to the next, by scan matching. It is derived from measured
/// beams alone, so later stages may take it as evidence.
struct ScanMatch {
  Time time;   ///< Of the later scan.
  Pose2 step;  ///< That scan's pose in the frame of the scan before; zero for the first.
  /// Of the step's x, y and yaw, row by row. It is long along a corridor.
  std::array<double, 9> covariance{};
  Pose2 map_from_scanner;  ///< In the matcher's own map. It jumps when a loop is closed.
  float fit = 0;           ///< From 0 to 1: how much of the scan lies on the map.
  bool lost = false;       ///< The scan matched nothing, so the step is the odometry's or a guess.
};

}  // namespace navmend
