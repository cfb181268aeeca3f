#pragma once

#include "navmend/data/occupancy_grid.hpp"

namespace navmend::twin {

/// A hall of 36 by 22 m with an assembly line, racks, machines, pillars and an office. Two gates
/// stand open, so some beams have no return.
OccupancyGrid factory_floor();

/// Two corridors of 54 m with rooms at their ends. One has doorways. The other is bare, so that
/// from its middle a scan tells nothing of the way along it.
OccupancyGrid corridors();

}  // namespace navmend::twin
