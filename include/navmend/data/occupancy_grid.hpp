// A map of free, occupied and unknown cells.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "navmend/core/pose2.hpp"

namespace navmend {

enum class Cell : std::uint8_t { kFree, kOccupied, kUnknown };

/// A map as ROS map_server holds it. Row 0 is at the bottom, so rows go along y and columns along
/// x, and the grid's origin is the outer corner of cell (0, 0).
struct OccupancyGrid {
  static constexpr std::size_t kMaxCells = 400'000'000;  ///< A square kilometre at 5 cm.

  int width = 0;
  int height = 0;
  double cell_m = 0.05;
  Pose2 map_from_grid;
  std::vector<Cell> cells;  ///< Row after row.

  [[nodiscard]] bool contains(int column, int row) const {
    return column >= 0 && row >= 0 && column < width && row < height;
  }
  [[nodiscard]] std::size_t index(int column, int row) const {
    return static_cast<std::size_t>(row) * width + column;
  }
  [[nodiscard]] Cell at(int column, int row) const {
    return contains(column, row) ? cells[index(column, row)] : Cell::kUnknown;
  }
};

}  // namespace navmend
