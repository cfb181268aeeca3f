#pragma once

#include "navmend/data/sector.hpp"

namespace navmend::eval {

/// Four wheels: the middle third of each quarter of the view. If some of it is `blind` already, the
/// middle third of each clear part, with the wide parts cut into about quarters of the view.
Sectors wheel_sectors(const BeamFan& fan, const Sectors& blind = {});

/// What a test hides, and what the robot hides anyway. The latter has no truth, so is not scored.
struct Hiding {
  /// The scan as a Filler takes it, with both blind.
  [[nodiscard]] Scan masked(const Scan& recorded) const;

  Sectors hidden;
  Sectors blind;
};

}  // namespace navmend::eval
