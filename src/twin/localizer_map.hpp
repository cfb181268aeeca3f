#pragma once

#include "navmend/base/detail/random.hpp"
#include "navmend/data/occupancy_grid.hpp"
#include "navmend/twin/detail/options.hpp"

namespace navmend::twin {

/// A site as it was mapped on an earlier day: without the inside of solid things, with furniture
/// where it stood then, and perhaps not all of it.
OccupancyGrid localizer_map(const OccupancyGrid& site, const LocalizerOptions& options,
                            Random random);

}  // namespace navmend::twin
