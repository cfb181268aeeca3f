#pragma once

#include <string_view>

#include "navmend/rosmsg/detail/types.hpp"

namespace navmend::rosmsg {

/// Whether this type, in either generation's spelling, is nav_msgs/OccupancyGrid.
bool is_map_type(std::string_view type_name);

/// Whether a topic of that type is a localizer's map: it is called "map", in any namespace but a
/// costmap's.
bool is_map_topic(std::string_view topic);

/// Gives the sample a MapUpdate and the map's frame. False if the bytes are no map with cells.
/// Cells from 65 on are occupied, as for map_server, and those from 0 to 49 free.
bool decode_map(std::string_view bytes, Ros ros, Sample& sample);

}  // namespace navmend::rosmsg
