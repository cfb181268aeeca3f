// A rigid motion in the plane, in metres and radians. `a_from_b * b_from_c` is `a_from_c`.
#pragma once

#include "navmend/core/detail/numbers.hpp"

namespace navmend {

/// A rigid motion of the plane. Named `a_from_b`, it is b's pose in a, and maps b's points to a's:
/// `a_from_c = a_from_b * b_from_c`.
struct Pose2 {
  double x_m = 0;
  double y_m = 0;
  double yaw_rad = 0;

  [[nodiscard]] Pose2 inverse() const noexcept {
    const double c = std::cos(yaw_rad);
    const double s = std::sin(yaw_rad);
    return {-c * x_m - s * y_m, s * x_m - c * y_m, -yaw_rad};
  }

  [[nodiscard]] double distance_m() const noexcept { return std::sqrt(x_m * x_m + y_m * y_m); }

  [[nodiscard]] bool is_finite() const noexcept { return std::isfinite(x_m + y_m + yaw_rad); }
};

inline Pose2 operator*(const Pose2& a, const Pose2& b) noexcept {
  const double c = std::cos(a.yaw_rad);
  const double s = std::sin(a.yaw_rad);
  return {a.x_m + c * b.x_m - s * b.y_m, a.y_m + s * b.x_m + c * b.y_m,
          wrap_angle(a.yaw_rad + b.yaw_rad)};
}

/// From `a` at share 0 to `b` at 1, turning the short way. Other shares extrapolate.
inline Pose2 interpolate(const Pose2& a, const Pose2& b, double share) noexcept {
  return {a.x_m + share * (b.x_m - a.x_m), a.y_m + share * (b.y_m - a.y_m),
          wrap_angle(a.yaw_rad + share * wrap_angle(b.yaw_rad - a.yaw_rad))};
}

}  // namespace navmend
