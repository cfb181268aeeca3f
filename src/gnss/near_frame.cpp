#include "navmend/gnss/detail/near_frame.hpp"

#include "navmend/core/detail/numbers.hpp"
#include "navmend/gnss/detail/vec2.hpp"

namespace navmend::gnss {
namespace {

constexpr float kSeriesReachM = 3000;
constexpr float kSeriesLatDeg = 78;  // Its error grows with the square of the latitude's tangent.
constexpr float kSeriesLonDeg = 179.5F;

}  // namespace

NearFrame::NearFrame(LatLon anchor) noexcept : anchor_(anchor) {
  constexpr auto kDegreeRad = static_cast<float>(radians(1));
  constexpr auto kEquatorDegreeM = static_cast<float>(radians(6378137));  // WGS 84.
  constexpr float kEccentricity2 = 6.69437999e-3F;
  const auto lat_deg = static_cast<float>(anchor.lat_deg);
  const auto [cos_lat, sin_lat] = unit(lat_deg * kDegreeRad);  // libm's would take 6 KB of flash.
  const float w2 = 1 - kEccentricity2 * sin_lat * sin_lat;
  const float normal_m = kEquatorDegreeM / std::sqrt(w2);

  east_x_ = normal_m * cos_lat;
  north_y_ = normal_m * (1 - kEccentricity2) / w2;
  east_xy_ = -north_y_ * sin_lat * kDegreeRad;
  north_xx_ = 0.5F * east_x_ * sin_lat * kDegreeRad;
  north_yy_ = 1.5F * north_y_ * kEccentricity2 * sin_lat * cos_lat / w2 * kDegreeRad;
  const bool series_holds = std::abs(lat_deg) < kSeriesLatDeg &&
                            std::abs(static_cast<float>(anchor.lon_deg)) < kSeriesLonDeg;
  reach_m_ = series_holds ? kSeriesReachM : 0;
}

bool NearFrame::is_near(float east_m, float north_m) const noexcept {
  return std::abs(east_m) + std::abs(north_m) < reach_m_;
}

EastNorth NearFrame::to_local(LatLon place) const noexcept {
  const auto x = static_cast<float>(place.lon_deg - anchor_.lon_deg);
  const auto y = static_cast<float>(place.lat_deg - anchor_.lat_deg);
  if (!is_near(east_x_ * x, north_y_ * y)) return LocalFrame(anchor_).to_local(place);
  return {static_cast<double>((east_x_ + east_xy_ * y) * x),
          static_cast<double>((north_y_ + north_yy_ * y) * y + north_xx_ * x * x)};
}

LatLon NearFrame::to_global(EastNorth offset) const noexcept {
  const auto east_m = static_cast<float>(offset.east_m);
  const auto north_m = static_cast<float>(offset.north_m);
  if (!is_near(east_m, north_m)) return LocalFrame(anchor_).to_global(offset);
  float y = north_m / north_y_;
  float x = east_m / (east_x_ + east_xy_ * y);
  y = (north_m - north_xx_ * x * x) / (north_y_ + north_yy_ * y);
  x = east_m / (east_x_ + east_xy_ * y);
  return {anchor_.lat_deg + static_cast<double>(y), anchor_.lon_deg + static_cast<double>(x)};
}

}  // namespace navmend::gnss
