#pragma once

#include <vector>

#include "navmend/base/detail/random.hpp"
#include "navmend/data/sector.hpp"
#include "navmend/scan2d/detail/grid_caster.hpp"
#include "navmend/twin/detail/options.hpp"
#include "twin/disc.hpp"

namespace navmend::twin {

/// A LiDAR under the robot's deck, between four wheels and two posts.
class Scanner {
 public:
  static constexpr Pose2 kRobotFromScanner{0.05, 0, 0};

  Scanner(const OccupancyGrid& map, const ScannerOptions& options, Random random);

  /// One turn that starts at `time`, during which the robot goes from `start` to `end`.
  Scan scan(Time time, const Pose2& start, const Pose2& end, const std::vector<Disc>& legs);

  [[nodiscard]] Sectors blind() const;

 private:
  ScannerOptions options_;
  scan2d::GridCaster caster_;
  Random random_;
  BeamFan fan_;
  std::vector<double> body_m_;  ///< Per beam; +inf where it passes the body.
};

}  // namespace navmend::twin
