#pragma once

#include <complex>
#include <cstdint>
#include <memory>
#include <vector>

#include "navmend/data/occupancy_grid.hpp"
#include "navmend/data/scan.hpp"

namespace navmend::localization {

/// A return in the scanner's frame, seen from above.
using Point = std::complex<float>;
using Points = std::vector<Point>;

/// At most so many of a scan's measured returns, evenly picked.
Points points_of(const Scan& scan, std::size_t most);

/// How a scan's returns stand against a map. One that ends in unknown space is none of these.
struct Agreement {
  int hits = 0;     ///< On a wall.
  int early = 0;    ///< In free space, as a person or new furniture would be.
  int through = 0;  ///< Behind a wall, which only a wrong pose or a removed wall explains.
  int returns = 0;

  [[nodiscard]] int known() const { return hits + early + through; }

  /// Whether enough of the scan lies in the map to judge by.
  [[nodiscard]] bool tells() const { return known() >= 12 && 4 * known() >= returns; }

  /// The share of hits; 0 unless it tells.
  [[nodiscard]] double fit() const { return tells() ? hits / static_cast<double>(known()) : 0; }

  /// Whether no clutter could explain the misses.
  [[nodiscard]] bool contradicts() const {
    return tells() && fit() < 0.55 && 7 * through > known();
  }
};

/// A map with each cell's distance to the nearest wall: the likelihood field of Thrun, Burgard and
/// Fox, Probabilistic Robotics (2005), section 6.4.
class LikelihoodField {
 public:
  explicit LikelihoodField(std::shared_ptr<const OccupancyGrid> grid);

  /// The walls that one scan saw, in its own frame, and the free space before them.
  static LikelihoodField of_scan(const Points& points);

  [[nodiscard]] Agreement compare(const Points& points, const Pose2& map_from_scanner) const;

  /// The pose near `start` that puts the points on the walls, by Gauss-Newton with Cauchy weights.
  /// It finds those within about `reach_m`, and stays put in directions that the walls leave open.
  [[nodiscard]] Pose2 refine(const Points& points, const Pose2& start, double reach_m) const;

  [[nodiscard]] const OccupancyGrid& grid() const { return *grid_; }

  /// In metres, up to three. The place is in cells from the grid's origin.
  [[nodiscard]] float distance_m(Point at) const {
    if (!(at.real() >= 0 && at.imag() >= 0 && at.real() < width_ && at.imag() < height_)) {
      return kFarthestMm / 1000.0F;
    }
    return 1e-3F * static_cast<float>(distances_mm_[grid_->index(static_cast<int>(at.real()),
                                                                 static_cast<int>(at.imag()))]);
  }

 private:
  static constexpr std::uint16_t kFarthestMm = 3000;

  [[nodiscard]] bool passes_a_wall(Point from, Point to) const;

  std::shared_ptr<const OccupancyGrid> grid_;
  float width_;
  float height_;
  std::vector<std::uint16_t> distances_mm_;
};

}  // namespace navmend::localization
