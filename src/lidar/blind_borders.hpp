#pragma once

#include <cstdint>

#include "lidar/blind_habits.hpp"

namespace navmend::lidar {

/// What lies beyond one end of a stuck piece.
struct PieceBorder {
  enum Verdict : std::uint8_t {
    kSharp,   ///< The scene moves past right beside it.
    kClosed,  ///< The end of the view, or another stuck piece.
    kSoft,    ///< Free beams that do not show that, as beside a wall or open space.
  };

  Verdict verdict = kSoft;
  std::ptrdiff_t fringe = 0;  ///< How many beams beyond the end the body mostly blocks too.
};

PieceBorder border_of(const StuckPiece& piece, int side, const BeamHabits& habits);

/// Whether these returns lie at many depths, unlike those from something that keeps its place.
bool shows_many_depths(const RangeCounts& seen);

}  // namespace navmend::lidar
