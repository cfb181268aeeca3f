#pragma once

#include <complex>
#include <cstdint>
#include <vector>

#include "navmend/base/detail/random.hpp"
#include "navmend/data/occupancy_grid.hpp"

namespace navmend::twin {

/// Monte Carlo localization with a likelihood field (Thrun, Burgard and Fox, Probabilistic
/// Robotics, 2005).
class ParticleFilter {
 public:
  using Point = std::complex<double>;

  ParticleFilter(const OccupancyGrid& map, Random random);

  /// Scatters the particles about a pose in the map.
  void reset(const Pose2& map_from_robot);

  /// Takes the wheels' way since the last update, and a scan's returns as the robot sees them.
  /// Gives the particles' mean. Requires a reset() before.
  Pose2 update(const Pose2& way, std::vector<Point> returns);

 private:
  struct Particle {
    Pose2 pose;  ///< In the grid.
    double weight;
  };

  [[nodiscard]] int score(const Pose2& pose, const std::vector<Point>& returns) const;
  void resample();

  int width_;
  int height_;
  double cell_m_;
  Pose2 map_from_grid_;
  std::vector<std::uint8_t> scores_;  ///< Per cell: the scaled log-likelihood of a return there.
  Random random_;
  std::vector<Particle> particles_;
  Pose2 mean_;  ///< In the grid.
};

}  // namespace navmend::twin
