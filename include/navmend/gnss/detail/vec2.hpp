#pragma once

#include <cmath>

#include "navmend/core/detail/numbers.hpp"

namespace navmend::gnss {

/// A horizontal vector: east and north, or ahead and to the left. It is also a complex number, so
/// a product with a unit vector turns it.
struct Vec2 {
  float x = 0;
  float y = 0;

  [[nodiscard]] float norm2() const noexcept { return x * x + y * y; }
  [[nodiscard]] float norm() const noexcept { return std::sqrt(norm2()); }
  [[nodiscard]] float angle() const noexcept { return std::atan2(y, x); }
  [[nodiscard]] bool is_finite() const noexcept { return std::isfinite(x) && std::isfinite(y); }

  /// The opposite turn: `v * heading.conj()` is v as seen from that heading.
  [[nodiscard]] Vec2 conj() const noexcept { return {x, -y}; }
  [[nodiscard]] Vec2 left() const noexcept { return {-y, x}; }
};

inline constexpr Vec2 kNoVec2 = {kNaNf, kNaNf};

inline Vec2 operator+(Vec2 a, Vec2 b) noexcept { return {a.x + b.x, a.y + b.y}; }
inline Vec2 operator-(Vec2 a, Vec2 b) noexcept { return {a.x - b.x, a.y - b.y}; }
inline Vec2 operator*(Vec2 a, float k) noexcept { return {a.x * k, a.y * k}; }
inline Vec2 operator/(Vec2 a, float k) noexcept { return a * (1 / k); }
inline Vec2& operator+=(Vec2& a, Vec2 b) noexcept { return a = a + b; }
inline Vec2& operator-=(Vec2& a, Vec2 b) noexcept { return a = a - b; }
inline float dot(Vec2 a, Vec2 b) noexcept { return a.x * b.x + a.y * b.y; }
inline float cross(Vec2 a, Vec2 b) noexcept { return a.x * b.y - a.y * b.x; }

inline Vec2 operator*(Vec2 a, Vec2 b) noexcept {
  return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

/// The unit vector at this angle, counter-clockwise from x. Cheaper than the C library's sine and
/// cosine, and the same to the bit on every machine. Requires an angle of a few turns at most.
Vec2 unit(float angle_rad) noexcept;

/// Moves a running mean towards a value that held for `dt_s`, forgetting in about `memory_s`.
template <class Value>
void follow(Value& mean, Value value, float dt_s, float memory_s) noexcept {
  mean += (value - mean) * (dt_s / (dt_s + memory_s));
}

}  // namespace navmend::gnss
