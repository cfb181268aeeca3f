#pragma once

#include "navmend/base/options.hpp"
#include "navmend/data/sector.hpp"
#include "navmend/lidar/blind_tally.hpp"

namespace navmend::lidar {

struct BlindOptions {
  double max_body_m = 1.5;  ///< A steady echo from further away is never taken for the body.
};

void describe(BlindOptions& options, OptionTable& table);

/// One flag per beam of the tally's fan.
struct BlindBeams {
  BeamMask blind;
  /// They never saw the scene, but nothing shows that it moved past them. They may face a real wall
  /// or open space.
  BeamMask doubtful;
};

/// Finds the beams that the robot's body blocks, whether it echoes or gives no range.
///
/// A beam is *stuck* if it keeps one short range, or none, throughout. So does a beam that faces a
/// followed wall or an open field. What sets the body apart is its edge: right beside a stuck beam,
/// others see the scene come and go at many depths. A wall fades into its neighbours instead, and
/// open space is bordered by returns from the limit of the scanner's reach.
BlindBeams find_blind_beams(const BlindTally& tally, const BlindOptions& options = {});

}  // namespace navmend::lidar
