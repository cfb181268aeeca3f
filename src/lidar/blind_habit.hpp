#pragma once

#include "navmend/lidar/blind_tally.hpp"

namespace navmend::lidar {

/// One beam's counts, split into a steady short echo and the rest, which is scene.
struct BeamHabit {
  int first_bin = 0;  ///< The echo's bins. None if the beam has no steady echo.
  int end_bin = 0;
  double echo_m = kInf;
  double echo_share = 0;
  double scene_share = 0;

  [[nodiscard]] bool echoes() const { return end_bin > first_bin; }
};

BeamHabit habit_of(const RangeCounts& counts, double max_body_m);

/// The range that this share of the returns stay under; +inf if there are none.
double range_quantile_m(const RangeCounts& counts, double share);

/// Adds the returns of `counts`, from `first_bin` on, to `pool`.
void add_returns(RangeCounts& pool, const RangeCounts& counts, int first_bin = 0);

}  // namespace navmend::lidar
