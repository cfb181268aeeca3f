#pragma once

#include <optional>

#include "track/window.hpp"

namespace navmend::track {

/// The motion from one epoch to the next. An epoch is a pose that is watched: about one a period.
struct PoseDelta {
  Time from;
  Time time;
  double periods = 1;
  Point move = Point::Zero();
  Point expected = Point::Zero();  ///< The move that was forecast.
  double yaw_rad = kNaN;
  double turn_rad = kNaN;

  /// The move of one period.
  [[nodiscard]] Point stride() const { return move / periods; }

  /// Whether the pose is exactly the one before.
  [[nodiscard]] bool repeats() const { return move.isZero(0) && !(std::abs(turn_rad) > 0); }
};

/// What an epoch means for the history, and for learning.
struct FaultDecision {
  struct Correction {
    Time from;
    Point move;  ///< The likely true way from then to now.
  };

  static FaultDecision fault(const std::optional<Correction>& correction = std::nullopt) {
    return {/*is_faulty=*/true, /*restarts=*/false, correction};
  }
  static FaultDecision fault_and_restart() { return {/*is_faulty=*/true, /*restarts=*/true, {}}; }

  bool is_faulty = false;
  bool restarts = false;  ///< The history is worthless.
  std::optional<Correction> correction;
  double residual_m = kNaN;  ///< If the epoch was tested for a jump,
  double limit_m = kNaN;     ///< and the threshold of that test.
};

}  // namespace navmend::track
