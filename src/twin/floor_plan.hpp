#pragma once

#include <cstddef>
#include <vector>

#include "navmend/base/detail/random.hpp"
#include "navmend/data/occupancy_grid.hpp"

namespace navmend::twin {

/// Where in a map a robot or a person can go, on tiles of about 10 cm. Places are in the map's
/// frame, and their yaw is unused.
class FloorPlan {
 public:
  static constexpr double kRoomNeededM = 0.5;  ///< Routes keep this far from obstacles.

  explicit FloorPlan(const OccupancyGrid& map);

  /// The distance to the nearest obstacle, unknown area or edge of the map.
  [[nodiscard]] double room_m(const Pose2& place) const;

  /// A place in the largest area that has room throughout. Throws Error if there is none.
  [[nodiscard]] Pose2 random_place(Random& random) const;

  /// Such a place that is about `distance_m` from `from`, if there is one, with the same yaw.
  [[nodiscard]] Pose2 place_away(const Pose2& from, double distance_m, Random& random) const;

  /// A short way from `start` to a random place that can be reached, preferring the middle of
  /// aisles. It has just the start if there is no room to leave it.
  [[nodiscard]] std::vector<Pose2> random_route(const Pose2& start, Random& random) const;

 private:
  void measure_room();
  [[nodiscard]] std::vector<int> area_around(int tile, std::vector<bool>& seen) const;
  [[nodiscard]] int tile_at(const Pose2& place) const;
  [[nodiscard]] Pose2 centre_of(int tile) const;

  int width_;  ///< With a rim that has no room, like height_.
  int height_;
  double tile_m_;
  Pose2 map_from_tiles_;
  std::vector<float> room_m_;
  std::vector<int> largest_area_;
};

}  // namespace navmend::twin
