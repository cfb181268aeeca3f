#include "navmend/gnss/detail/plane.hpp"

#include <algorithm>

namespace navmend::gnss {
namespace {

constexpr double kFrameRadiusM = 2000;  // Lengths within it are true to a part in ten million.
constexpr float kRestMps = 0.5F;        // Below this, receivers withhold the course.
constexpr auto kRadiansPerDegree = static_cast<float>(radians(1));
constexpr auto kQuarterTurnRad = static_cast<float>(kPi / 2);

}  // namespace

Plane::Point Plane::locate(const Fix& fix) const noexcept {
  const LatLon place = {fix.lat_deg, fix.lon_deg};
  return {place, frame_.to_local(place)};
}

Vec2 Plane::offset_m(const Point& point) const noexcept {
  return Vec2{static_cast<float>(point.local.east_m - base_.local.east_m),
              static_cast<float>(point.local.north_m - base_.local.north_m)} *
         frame_east_;
}

// Meridians converge by the difference in longitude times the sine of the latitude.
float Plane::east_rad(LatLon place) const noexcept {
  const double apart_deg = place.lon_deg - frame_.anchor().lon_deg;
  const float apart_rad = wrap_angle(static_cast<float>(apart_deg) * kRadiansPerDegree);
  return frame_east_rad_ +
         apart_rad * unit(static_cast<float>(place.lat_deg) * kRadiansPerDegree).y;
}

Vec2 Plane::velocity_mps(const Fix& fix) const noexcept {
  if (!(fix.speed_mps >= 0)) return kNoVec2;
  if (!std::isfinite(fix.course_deg)) return fix.speed_mps < kRestMps ? Vec2{} : kNoVec2;
  const float north_rad = east_rad({fix.lat_deg, fix.lon_deg}) + kQuarterTurnRad;
  return unit(north_rad - fix.course_deg * kRadiansPerDegree) * fix.speed_mps;
}

void Plane::move_base(const Point& point) noexcept {
  base_ = point;
  if (std::abs(point.local.east_m) + std::abs(point.local.north_m) < kFrameRadiusM) return;
  frame_east_rad_ = wrap_angle(east_rad(point.place));
  frame_east_ = unit(frame_east_rad_);
  frame_ = NearFrame(point.place);
  base_.local = {};
}

void Plane::place(const Prediction& prediction, Fix& fix) const noexcept {
  const Vec2 offset_m = prediction.offset_m * frame_east_.conj();
  const LatLon place = frame_.to_global({base_.local.east_m + static_cast<double>(offset_m.x),
                                         base_.local.north_m + static_cast<double>(offset_m.y)});
  fix.lat_deg = place.lat_deg;
  fix.lon_deg = place.lon_deg;
  fix.alt_m = static_cast<double>(prediction.alt_m);
  fix.bound_m = prediction.bound_m;
  fix.speed_mps = prediction.velocity_mps.norm();
  fix.course_deg = kNaNf;
  if (fix.speed_mps > 0) {
    const float course_rad = east_rad(place) + kQuarterTurnRad - prediction.velocity_mps.angle();
    const float course_deg = wrap_angle(course_rad) / kRadiansPerDegree;
    fix.course_deg = course_deg < 0 ? std::min(course_deg + 360, 359.999F) : course_deg;
  }
}

}  // namespace navmend::gnss
