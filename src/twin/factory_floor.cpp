#include "navmend/twin/detail/factory_floor.hpp"

namespace navmend::twin {
namespace {

constexpr double kHallLengthM = 36;
constexpr double kHallWidthM = 22;
constexpr double kWallM = 0.2;

/// Paints the rectangle that has a corner at `corner` and reaches along that pose's axes.
void paint(OccupancyGrid& map, const Pose2& corner, double length_m, double width_m,
           Cell cell = Cell::kOccupied) {
  const double step_m = map.cell_m / 2;
  for (int i = 0; (i + 0.5) * step_m < length_m; ++i) {
    for (int j = 0; (j + 0.5) * step_m < width_m; ++j) {
      const Pose2 point = corner * Pose2{(i + 0.5) * step_m, (j + 0.5) * step_m};
      const auto column = static_cast<int>(point.x_m / map.cell_m);
      const auto row = static_cast<int>(point.y_m / map.cell_m);
      if (map.contains(column, row)) map.cells[map.index(column, row)] = cell;
    }
  }
}

OccupancyGrid solid_block(double length_m, double width_m) {
  OccupancyGrid map;
  map.width = static_cast<int>(std::lround(length_m / map.cell_m));
  map.height = static_cast<int>(std::lround(width_m / map.cell_m));
  map.cells.assign(map.index(0, map.height), Cell::kOccupied);
  return map;
}

}  // namespace

OccupancyGrid factory_floor() {
  OccupancyGrid map = solid_block(kHallLengthM, kHallWidthM);
  paint(map, {kWallM, kWallM}, kHallLengthM - 2 * kWallM, kHallWidthM - 2 * kWallM, Cell::kFree);

  // The gates.
  paint(map, {0, 8}, kWallM, 3, Cell::kFree);
  paint(map, {24, 0}, 3.5, kWallM, Cell::kFree);

  // The assembly line, in two parts, with its work stations.
  paint(map, {5, 9.5}, 10, 1);
  paint(map, {18, 9.5}, 11, 1);
  for (const double x_m : {6.0, 9.5, 13.0, 19.5, 23.0, 27.0}) paint(map, {x_m, 10.5}, 1.2, 0.8);

  // Racks, machines and pallets.
  for (const double x_m : {3.0, 6.5, 10.0, 13.5}) paint(map, {x_m, 14.5}, 1, 5);
  paint(map, {4, 3}, 3, 2);
  paint(map, {11.5, 2.5, 0.5}, 2.5, 1.6);
  paint(map, {18, 3.5}, 2, 2.6);
  paint(map, {30, 4, -0.35}, 3, 1.8);
  paint(map, {19, 16, 0.2}, 1.2, 0.8);
  paint(map, {22, 18.5, -0.6}, 1.2, 0.8);
  paint(map, {32.5, 10, 0.9}, 1.2, 0.8);

  // The office, with its door.
  paint(map, {27, 15}, 9, kWallM);
  paint(map, {27, 15}, kWallM, 7);
  paint(map, {29, 15}, 1.6, kWallM, Cell::kFree);
  paint(map, {32, 19}, 2, 0.9);

  for (const double x_m : {9.0, 16.3, 24.0}) {
    paint(map, {x_m, 7}, 0.4, 0.4);
    paint(map, {x_m + 0.5, 13}, 0.4, 0.4);
  }
  return map;
}

OccupancyGrid corridors() {
  OccupancyGrid map = solid_block(56, 14);
  for (const double y_m : {1.0, 10.6}) paint(map, {1, y_m}, 54, 2.4, Cell::kFree);
  for (const double x_m : {11.0, 18.0, 27.5, 34.0, 43.0})
    paint(map, {x_m, 13}, 1, 0.4, Cell::kFree);
  for (const double x_m : {1.0, 49.0}) {
    paint(map, {x_m, 1}, 6, 12, Cell::kFree);
    paint(map, {x_m + 1, 4.5}, 1.6, 0.8);
    paint(map, {x_m + 4, 7.5, 0.4}, 1.2, 0.8);
  }
  return map;
}

}  // namespace navmend::twin
