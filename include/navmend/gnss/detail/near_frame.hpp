#pragma once

#include "navmend/core/detail/local_frame.hpp"

namespace navmend::gnss {

/// A LocalFrame that takes a tenth of the instructions on a chip with no FPU.
///
/// Within 3 km of the anchor it uses a series in floats, which is true to 5 mm and smooth to half a
/// millimetre. Further away, near a pole and across the date line, it uses LocalFrame itself.
class NearFrame {
 public:
  explicit NearFrame(LatLon anchor = {}) noexcept;

  [[nodiscard]] EastNorth to_local(LatLon place) const noexcept;
  [[nodiscard]] LatLon to_global(EastNorth offset) const noexcept;
  [[nodiscard]] LatLon anchor() const noexcept { return anchor_; }

 private:
  [[nodiscard]] bool is_near(float east_m, float north_m) const noexcept;

  // For offsets x and y in degrees of longitude and latitude, in metres:
  // east = (east_x + east_xy y) x, and north = (north_y + north_yy y) y + north_xx x x.
  LatLon anchor_;
  float east_x_;
  float east_xy_;
  float north_y_;
  float north_yy_;
  float north_xx_;
  float reach_m_;
};

}  // namespace navmend::gnss
