#include "track/online/motion_frame.hpp"

namespace navmend::track {

MotionFrame::MotionFrame(const Window& window)
    : turns(window.turns), axes(window.is_flat() ? 2 : 3) {
  // Enough moves to steady the direction against noise, and few enough to follow a turn.
  const auto length = static_cast<int>(window.moves.rows());
  const int span = std::min(3, length / 2);
  const Eigen::Vector2d recent = window.moves.topLeftCorner(span, 2).colwise().mean();
  const Eigen::Vector2d earlier = window.moves.block(span, 0, span, 2).colwise().mean();
  stride_m = recent.norm();
  if (stride_m > 0) {
    cos = recent.x() / stride_m;
    sin = recent.y() / stride_m;
  }
  moves = to_local(window.moves);

  const int changes = std::max(1, length / 2);
  roughness_m =
      kTinyM + (moves.topRows(changes) - moves.middleRows(1, changes)).rowwise().norm().mean();
  const double cross = earlier.x() * recent.y() - earlier.y() * recent.x();
  bend_rad = cross / (span * (stride_m * earlier.norm() + square(roughness_m)));
  if (std::isfinite(window.yaw_rad)) {
    const double x = std::cos(window.yaw_rad);
    const double y = std::sin(window.yaw_rad);
    facing_x = cos * x + sin * y;
    facing_y = cos * y - sin * x;
  }
}

Path MotionFrame::turned(const Path& path, double cos, double sin) {
  Path result(path.rows(), 3);
  result.col(0) = cos * path.col(0) - sin * path.col(1);
  result.col(1) = sin * path.col(0) + cos * path.col(1);
  result.col(2) = path.col(2);
  return result;
}

}  // namespace navmend::track
