#pragma once

#include <functional>
#include <vector>

#include "navmend/twin/simulator.hpp"

namespace navmend::test {

/// A map around the origin whose cells are occupied wherever `is_solid(x_m, y_m)`.
inline OccupancyGrid world(double length_m, double width_m,
                           const std::function<bool(double, double)>& is_solid) {
  OccupancyGrid map;
  map.cell_m = 0.1;
  map.width = static_cast<int>(length_m / map.cell_m);
  map.height = static_cast<int>(width_m / map.cell_m);
  map.map_from_grid = {-length_m / 2, -width_m / 2, 0};
  for (int row = 0; row < map.height; ++row) {
    for (int column = 0; column < map.width; ++column) {
      const bool solid = is_solid((column + 0.5) * map.cell_m - length_m / 2,
                                  (row + 0.5) * map.cell_m - width_m / 2);
      map.cells.push_back(solid ? Cell::kOccupied : Cell::kFree);
    }
  }
  return map;
}

inline twin::Commands told(const std::vector<VelocityCommand>& commands) {
  return [commands, next = std::size_t{0}]() mutable {
    return next < commands.size() ? std::optional(commands[next++]) : std::nullopt;
  };
}

inline twin::Commands steadily(double speed_mps, double yaw_rate_radps, double seconds) {
  return told({{Time{}, speed_mps, yaw_rate_radps}, {time_from_seconds(seconds), 0, 0}});
}

inline std::vector<Sample> record(Source& source) {
  std::vector<Sample> samples;
  while (std::optional<Sample> sample = source.next()) samples.push_back(std::move(*sample));
  return samples;
}

template <class Value>
std::vector<Value> values(const std::vector<Sample>& samples) {
  std::vector<Value> found;
  for (const Sample& sample : samples) {
    if (const auto* value = sample.get<Value>()) found.push_back(*value);
  }
  return found;
}

}  // namespace navmend::test
