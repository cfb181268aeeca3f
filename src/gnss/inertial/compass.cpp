#include "navmend/gnss/detail/inertial/compass.hpp"

#include <algorithm>

namespace navmend::gnss {
namespace {

constexpr float kFieldMemoryS = 300;
constexpr float kLeastTriedS = 5;

// The determinant of the headings' covariance: 0 on one course or two, 0.25 for all alike. An even
// quarter turn gives 0.0014.
constexpr float kLeastSpread = 0.001F;
constexpr float kFieldTolerance = 0.3F;  // Of the horizontal field's strength.

}  // namespace

void Compass::learn(Vec3 field_ut, float heading_rad, float dt_s) noexcept {
  if (const float compass_rad = this->heading_rad(field_ut); std::isfinite(compass_rad)) {
    follow(variance_rad2_, square(wrap_angle(compass_rad - heading_rad)), dt_s, tried_s_);
    tried_s_ = std::min(tried_s_ + dt_s, kFieldMemoryS / 10);
  }
  const float share = dt_s / (dt_s + seen_s_);
  const Vec2 heading = unit(heading_rad) - mean_heading_;
  const Vec3 centred_ut = field_ut - mean_field_ut_;
  mean_heading_ += heading * share;
  mean_field_ut_ += centred_ut * share;
  const Vec2 weighted = heading * share;
  const std::array<float, 3> products = {weighted.x * heading.x, weighted.x * heading.y,
                                         weighted.y * heading.y};
  for (std::size_t i = 0; i < 3; ++i) spread_[i] = (spread_[i] + products[i]) * (1 - share);
  with_cos_ut_ = (with_cos_ut_ + centred_ut * weighted.x) * (1 - share);
  with_sin_ut_ = (with_sin_ut_ + centred_ut * weighted.y) * (1 - share);
  seen_s_ = std::min(seen_s_ + dt_s, kFieldMemoryS);
  fit();
}

// On a long straight the spread fades, and the last good fit stays.
void Compass::fit() noexcept {
  const float spread = spread_[0] * spread_[2] - square(spread_[1]);
  if (spread < kLeastSpread) return;
  const Vec3 a = (with_cos_ut_ * spread_[2] - with_sin_ut_ * spread_[1]) * (1 / spread);
  const Vec3 b = (with_sin_ut_ * spread_[0] - with_cos_ut_ * spread_[1]) * (1 / spread);
  const Vec3 normal = cross(a, b);
  const float area2 = dot(normal, normal);
  is_fitted_ = area2 > 0;
  if (!is_fitted_) return;
  to_cos_ = cross(b, normal) * (1 / area2);
  to_sin_ = cross(normal, a) * (1 / area2);
}

bool Compass::is_ready() const noexcept { return is_fitted_ && tried_s_ >= kLeastTriedS; }

float Compass::heading_rad(Vec3 field_ut) const noexcept {
  if (!is_fitted_) return kNaNf;
  const Vec3 centred_ut = field_ut - mean_field_ut_;
  const Vec2 heading = mean_heading_ + Vec2{dot(centred_ut, to_cos_), dot(centred_ut, to_sin_)};
  return std::abs(heading.norm2() - 1) < 2 * kFieldTolerance ? heading.angle() : kNaNf;
}

}  // namespace navmend::gnss
