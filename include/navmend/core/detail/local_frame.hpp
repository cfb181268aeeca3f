#pragma once

namespace navmend {

struct LatLon {
  double lat_deg = 0;
  double lon_deg = 0;
};

struct EastNorth {
  double east_m = 0;
  double north_m = 0;
};

/// The plane that touches the WGS 84 ellipsoid at an anchor. It holds across the date line and at
/// the poles. Lengths shrink by 1 part in a million at 9 km from the anchor and 1 in 8,000 at
/// 100 km, and north turns away from true north, so a long drive moves its anchor along.
class LocalFrame {
 public:
  explicit LocalFrame(LatLon anchor = {}) noexcept;

  [[nodiscard]] EastNorth to_local(LatLon place) const noexcept;

  /// The inverse of to_local(), to a millimetre within 1,000 km of the anchor.
  [[nodiscard]] LatLon to_global(EastNorth offset) const noexcept;

  [[nodiscard]] LatLon anchor() const noexcept { return anchor_; }

 private:
  LatLon anchor_;
  double sin_lat_;
  double cos_lat_;
  double axis_distance_m_;  ///< Of the anchor, from the Earth's axis.
  double height_m_;         ///< Of the anchor, above the equator's plane.
};

}  // namespace navmend
