#pragma once

#include <array>

#include "navmend/gnss/detail/inertial/vec3.hpp"
#include "navmend/gnss/detail/vec2.hpp"

namespace navmend::gnss {

/// Turns a magnetometer's readings into a heading. It fits field = offset + a cos(heading) +
/// b sin(heading) while the heading is known, which covers the hard-iron offset, soft iron,
/// mounting and declination at once.
class Compass {
 public:
  /// Takes a reading at a known heading, which stands for `dt_s`.
  void learn(Vec3 field_ut, float heading_rad, float dt_s) noexcept;

  /// Whether the vehicle has turned enough, about a quarter turn, and the fit has been tried.
  [[nodiscard]] bool is_ready() const noexcept;

  /// NaN before the fit, and for a field so unlike the fitted one that iron must be near.
  [[nodiscard]] float heading_rad(Vec3 field_ut) const noexcept;

  [[nodiscard]] float variance_rad2() const noexcept { return variance_rad2_; }

 private:
  void fit() noexcept;

  // Running means, and covariances about them.
  Vec2 mean_heading_;
  Vec3 mean_field_ut_;
  std::array<float, 3> spread_{};  ///< Of cos with cos, cos with sin, and sin with sin.
  Vec3 with_cos_ut_;
  Vec3 with_sin_ut_;
  float seen_s_ = 0;

  bool is_fitted_ = false;
  Vec3 to_cos_;  ///< Their dot products with the centred field give the centred heading.
  Vec3 to_sin_;
  float variance_rad2_ = 0;
  float tried_s_ = 0;
};

}  // namespace navmend::gnss
