#pragma once

#include <cmath>
#include <limits>

namespace navmend {

inline constexpr double kPi = 3.14159265358979323846;

/// NaN stands for a value that was not measured, in samples as in ROS messages.
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
inline constexpr float kNaNf = std::numeric_limits<float>::quiet_NaN();
inline constexpr double kInf = std::numeric_limits<double>::infinity();
inline constexpr float kInff = std::numeric_limits<float>::infinity();

template <class Real>
constexpr Real square(Real x) noexcept {
  return x * x;
}

constexpr double radians(double angle_deg) noexcept { return angle_deg * (kPi / 180); }
constexpr double degrees(double angle_rad) noexcept { return angle_rad * (180 / kPi); }

/// The same direction, from -pi to pi.
template <class Real>
Real wrap_angle(Real angle_rad) noexcept {
  constexpr auto kHalfTurn = static_cast<Real>(kPi);
  return std::abs(angle_rad) <= kHalfTurn ? angle_rad : std::remainder(angle_rad, 2 * kHalfTurn);
}

}  // namespace navmend
