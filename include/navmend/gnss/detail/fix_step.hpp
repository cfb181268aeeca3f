#pragma once

#include "navmend/core/time.hpp"
#include "navmend/gnss/detail/vec2.hpp"

namespace navmend::gnss {

/// Without the double division of to_seconds(), which is dear on a chip with no FPU.
inline float seconds(Duration span) noexcept { return static_cast<float>(span.count()) * 1e-9F; }

/// A measured fix, as seen from the last trusted one. Nothing in this module keeps an absolute
/// position in a float, so precision does not depend on how far the robot has come.
struct FixStep {
  Time time;
  float dt_s = 0;  ///< Since the last trusted fix; 0 for the first of a track.
  Vec2 move_m;
  Vec2 doppler_mps = kNoVec2;  ///< From the receiver's own speed and course.
  float alt_m = kNaNf;
  bool after_gap = false;  ///< Epochs were lost or distrusted since the last trusted fix.
  bool jumped = false;     ///< Part of the move is a jump of the receiver's solution.
  bool changes_error =
      false;  ///< The receiver says that its error has changed, so the move may include that.

  [[nodiscard]] bool starts_track() const noexcept { return dt_s == 0; }
};

/// Steady motion from near the last trusted fix: all that the simple methods predict.
struct LinearMotion {
  Vec2 offset_m;
  Vec2 velocity_mps;
  float alt_m = kNaNf;
  float climb_mps = 0;
};

/// Where the robot is thought to be, from the last trusted fix.
struct Prediction {
  Vec2 offset_m;
  Vec2 velocity_mps;
  float alt_m = kNaNf;
  float bound_m = kInff;
};

}  // namespace navmend::gnss
