#pragma once

#include <vector>

#include "navmend/core/time.hpp"
#include "navmend/data/occupancy_grid.hpp"

namespace navmend {

/// A map that was drawn from scans, and the parts of the drive that it lacks.
struct DrawnMap {
  struct Span {
    Time start;
    Time end;
  };

  OccupancyGrid grid;  ///< Without cells if there were no scans.
  /// Runs of keyframes that could not be placed in it, in order of time.
  std::vector<Span> left_out;
  std::size_t keyframes = 0;
  std::size_t keyframes_left_out = 0;
  bool holds_start = true;  ///< Otherwise its origin and heading are arbitrary.
};

}  // namespace navmend
