// The path ahead of a pose, with a 95% bound on each step.
#pragma once

#include <vector>

#include "navmend/core/detail/numbers.hpp"
#include "navmend/core/time.hpp"

namespace navmend {

struct Waypoint {
  double x_m = 0;
  double y_m = 0;
  double z_m = kNaN;      ///< NaN on a planar track.
  double bound_m = 0;     ///< The pose will lie this close 95% of the time.
  double lat_deg = kNaN;  ///< On a track of fixes, whose x and y are east and north of the first.
  double lon_deg = kNaN;
};

/// The path ahead of one pose.
struct Forecast {
  Time time;  ///< Of that pose.
  Duration period{};
  std::vector<Waypoint> steps;  ///< One period after it, two periods, and so on.
};

}  // namespace navmend
