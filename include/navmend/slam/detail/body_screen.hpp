#pragma once

#include <array>

#include "navmend/data/scan.hpp"

namespace navmend::slam {

/// Keeps parts of the robot that nobody has masked out of the map and the trials. They would hold
/// the matching back, and leave a trail of walls.
class BodyScreen {
 public:
  /// Sets close returns of an upright scan to NaN, in directions that have hardly shown anything
  /// else. A direction that has once seen past them is clear for good.
  void apply(Scan& scan);

 private:
  static constexpr int kDirections = 360;

  /// The recent share of beams that went further. It stops changing once the direction is clear.
  std::array<float, kDirections> openness_{};
};

}  // namespace navmend::slam
