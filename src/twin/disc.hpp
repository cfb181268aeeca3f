#pragma once

#include "navmend/core/detail/numbers.hpp"

namespace navmend::twin {

/// A post or a leg, seen from above.
struct Disc {
  double x_m;
  double y_m;
  double radius_m;

  /// How far a ray from the origin along a unit vector goes before it enters the disc; +inf if it
  /// never does.
  [[nodiscard]] double range_m(double direction_x, double direction_y) const {
    const double along_m = x_m * direction_x + y_m * direction_y;
    const double depth2 = square(radius_m) - square(x_m * direction_y - y_m * direction_x);
    return depth2 < 0 || along_m < radius_m ? kInf : along_m - std::sqrt(depth2);
  }
};

}  // namespace navmend::twin
