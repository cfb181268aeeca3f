#pragma once

#include <cstdint>

#include "lidar/blind/beam_stats.hpp"

namespace navmend::lidar {

/// What lies beyond one end of a steady piece.
struct PieceBorder {
  enum Kind : std::uint8_t {
    kSharp,   ///< The scene moves past right beside it.
    kClosed,  ///< The end of the view, or another steady piece.
    kSoft,    ///< Free beams that do not show that, as beside a wall or open space.
  };

  Kind kind = kSoft;
  std::ptrdiff_t fringe = 0;  ///< How many beams beyond the end the body mostly blocks too.
};

PieceBorder border_of(const SteadyPiece& piece, int side, const FanStats& stats);

/// Whether these returns lie at many depths, unlike those from something that keeps its place.
bool shows_many_depths(const RangeCounts& seen);

}  // namespace navmend::lidar
