#pragma once

#include <cstdint>
#include <vector>

#include "navmend/data/occupancy_grid.hpp"

namespace navmend::scan2d {

/// Casts rays through an occupancy grid, exactly, striding over open floor. Thread-safe.
class GridCaster {
 public:
  struct Hit {
    float range_m;  ///< To the edge of the first cell that is not free; +inf if there is none.
    Cell cell;      ///< What that cell is. The outside of the grid is unknown.
  };

  explicit GridCaster(const OccupancyGrid& grid);

  /// From a point of the map along a unit vector.
  [[nodiscard]] Hit cast(double x_m, double y_m, double direction_x, double direction_y,
                         double max_range_m) const;

 private:
  static constexpr std::uint8_t kOccupied = 0;
  static constexpr std::uint8_t kUnknown = 1;

  int width_;  ///< With a rim of one unknown cell, like height_.
  int height_;
  double cell_m_;
  Pose2 grid_from_map_;
  double cos_;
  double sin_;
  /// kOccupied, kUnknown, or for a free cell 2 plus how many rings of cells around it are free.
  std::vector<std::uint8_t> room_;
};

}  // namespace navmend::scan2d
