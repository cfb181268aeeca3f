#include "navmend/scan2d/detail/grid_caster.hpp"

#include <algorithm>

namespace navmend::scan2d {

GridCaster::GridCaster(const OccupancyGrid& grid)
    : width_(grid.width + 2),
      height_(grid.height + 2),
      cell_m_(grid.cell_m),
      grid_from_map_(grid.map_from_grid.inverse()),
      cos_(std::cos(grid_from_map_.yaw_rad)),
      sin_(std::sin(grid_from_map_.yaw_rad)),
      room_(static_cast<std::size_t>(width_) * height_, kUnknown) {
  for (int row = 0; row < grid.height; ++row) {
    std::uint8_t* room = &room_[static_cast<std::size_t>(row + 1) * width_ + 1];
    for (int column = 0; column < grid.width; ++column) {
      const Cell cell = grid.cells[grid.index(column, row)];
      room[column] = cell == Cell::kFree ? 255 : (cell == Cell::kOccupied ? kOccupied : kUnknown);
    }
  }

  // The chessboard distance to the nearest cell that is not free, in two sweeps.
  const auto relax = [this](std::uint8_t* cell, std::ptrdiff_t ahead) {
    if (*cell <= kUnknown) return;
    const std::uint8_t* behind = cell - ahead * width_;
    const int least = std::min({cell[-ahead], behind[-1], behind[0], behind[1]});
    *cell = static_cast<std::uint8_t>(std::min<int>(*cell, std::max<int>(least, kUnknown) + 1));
  };
  for (std::uint8_t& cell : room_) relax(&cell, 1);
  std::for_each(room_.rbegin(), room_.rend(), [&](std::uint8_t& cell) { relax(&cell, -1); });
}

GridCaster::Hit GridCaster::cast(double x_m, double y_m, double direction_x, double direction_y,
                                 double max_range_m) const {
  // In cells, from the outer corner of the rim.
  const double x = (grid_from_map_.x_m + cos_ * x_m - sin_ * y_m) / cell_m_ + 1;
  const double y = (grid_from_map_.y_m + sin_ * x_m + cos_ * y_m) / cell_m_ + 1;
  const double dx = cos_ * direction_x - sin_ * direction_y;
  const double dy = sin_ * direction_x + cos_ * direction_y;
  if (!(x >= 0 && y >= 0 && x < width_ && y < height_ && std::isfinite(dx + dy))) {
    return {0, Cell::kUnknown};
  }

  constexpr double kNudge = 1e-6;  // Past an edge, into the next cell.
  const double per_x = 1 / std::max(std::abs(dx), 1e-12);
  const double per_y = 1 / std::max(std::abs(dy), 1e-12);
  const double limit = max_range_m / cell_m_;
  int column = static_cast<int>(x);
  int row = static_cast<int>(y);
  for (double way = 0; way <= limit;) {
    const int room = room_[static_cast<std::size_t>(row) * width_ + column];
    if (room <= kUnknown) {
      return {static_cast<float>(way * cell_m_),
              room == kOccupied ? Cell::kOccupied : Cell::kUnknown};
    }
    // Leave the free square around this cell through its nearer side.
    const int rings = room - 2;
    const double way_x = (dx > 0 ? column + rings + 1 - x : x - column + rings) * per_x;
    const double way_y = (dy > 0 ? row + rings + 1 - y : y - row + rings) * per_y;
    way = std::max(std::min(way_x, way_y), way) + kNudge;
    column = static_cast<int>(x + way * dx);
    row = static_cast<int>(y + way * dy);
  }
  return {kInff, Cell::kFree};
}

}  // namespace navmend::scan2d
