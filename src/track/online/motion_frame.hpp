#pragma once

#include "track/window.hpp"

namespace navmend::track {

/// A window as the robot sees it: x along its recent motion, y to the left, z up. What is learnt
/// in this frame holds whichever way the robot heads.
struct MotionFrame {
  explicit MotionFrame(const Window& window);

  [[nodiscard]] Path to_local(const Path& path) const { return turned(path, cos, -sin); }
  [[nodiscard]] Path to_world(const Path& path) const { return turned(path, cos, sin); }

  double cos = 1;
  double sin = 0;
  Path moves;
  Eigen::VectorXd turns;
  int axes = 2;
  double stride_m = 0;     ///< The recent length of a move.
  double roughness_m = 0;  ///< The mean change between moves; never 0.
  double bend_rad = 0;     ///< The path's recent turn per period.
  double facing_x = 0;     ///< The robot's heading; zeros without a yaw.
  double facing_y = 0;

 private:
  static Path turned(const Path& path, double cos, double sin);
};

}  // namespace navmend::track
