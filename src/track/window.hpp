#pragma once

#include <Eigen/Core>

#include "navmend/core/detail/numbers.hpp"
#include "navmend/core/time.hpp"

namespace navmend::track {

/// In metres. A planar track has z = 0.
using Point = Eigen::Vector3d;

/// A row per step ahead, holding the offset from the newest pose.
using Path = Eigen::Matrix<double, Eigen::Dynamic, 3>;

/// Errors below this count as none: logs are written with about six decimals.
inline constexpr double kTinyM = 1e-6;

/// No frame puts a robot farther from its origin.
inline constexpr double kFarthestM = 1e9;

/// The past as seen from one pose, resampled backwards from it in whole periods. It holds moves
/// rather than positions, so nothing learnt depends on where the frame's origin lies.
struct Window {
  /// Moves in a window. It reaches three histories back, for filters and moving-average terms.
  static constexpr int length(int history) { return 3 * history - 1; }

  Time time;
  Point position = Point::Zero();
  double yaw_rad = kNaN;
  Path moves;             ///< A row per period, newest first.
  Eigen::VectorXd turns;  ///< The change of yaw in each; zeros without a yaw.
  int known = 0;          ///< Moves that were seen. The older ones repeat their mean.

  [[nodiscard]] bool is_flat() const { return moves.col(2).isZero(0); }
};

/// The path that repeats the newest move.
inline Path constant_velocity(const Window& window, int horizon) {
  return Eigen::VectorXd::LinSpaced(horizon, 1, horizon) * window.moves.row(0);
}

}  // namespace navmend::track
