#include "navmend/rosmsg/detail/map.hpp"

#include <algorithm>

#include "rosmsg/messages.hpp"
#include "rosmsg/wire.hpp"

namespace navmend::rosmsg {

bool is_map_type(std::string_view type_name) {
  return type_name == "nav_msgs/OccupancyGrid" || type_name == "nav_msgs/msg/OccupancyGrid";
}

bool is_map_topic(std::string_view topic) {
  return (topic == "map" || ends_with(topic, "/map")) && topic.find("costmap") == topic.npos;
}

bool decode_map(std::string_view bytes, Ros ros, Sample& sample) {
  wire::msg::Header header;
  wire::msg::Stamp load_time;
  float cell_m = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  wire::msg::Pose origin;
  std::vector<std::int8_t> data;
  try {
    wire::WireReader reader(bytes, ros);
    reader("header", header)("map_load_time", load_time)("resolution", cell_m);
    if (!reader("width", width)("height", height)("origin", origin)("data", data).is_at_end()) {
      return false;
    }
  } catch (const Damage&) {
    return false;
  }

  // Some publishers leave the orientation at zero, which is no rotation at all.
  Pose2 map_from_grid = to_pose2({origin.position.xyz, origin.orientation.xyzw});
  if (std::isnan(map_from_grid.yaw_rad)) {
    map_from_grid = {origin.position.xyz[0], origin.position.xyz[1], 0};
  }
  if (data.empty() || data.size() != std::uint64_t{width} * height ||
      data.size() > OccupancyGrid::kMaxCells || !(cell_m >= 1e-3F && cell_m <= 10) ||
      !map_from_grid.is_finite()) {
    return false;
  }
  auto grid = std::make_shared<OccupancyGrid>(
      OccupancyGrid{static_cast<int>(width), static_cast<int>(height), cell_m, map_from_grid, {}});
  grid->cells.resize(data.size());
  std::transform(data.begin(), data.end(), grid->cells.begin(), [](std::int8_t percent) {
    if (percent >= 65) return Cell::kOccupied;
    return percent >= 0 && percent < 50 ? Cell::kFree : Cell::kUnknown;
  });
  sample.frame = header.frame_id.substr(starts_with(header.frame_id, "/") ? 1 : 0);
  sample.value = MapUpdate{sample.log_time, std::move(grid)};
  return true;
}

}  // namespace navmend::rosmsg
