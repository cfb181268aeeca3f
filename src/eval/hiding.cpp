#include "navmend/eval/detail/hiding.hpp"

#include <algorithm>

#include "navmend/lidar/detail/filler.hpp"

namespace navmend::eval {

Sectors wheel_sectors(const BeamFan& fan, const Sectors& blind) {
  const BeamMask is_blind = mask_of(blind, fan);
  BeamMask mask(fan.count);
  for (std::size_t first = 0, end = 0; first < fan.count; first = ++end) {
    while (end < fan.count && is_blind[end] == 0) ++end;
    const std::size_t clear = end - first;
    const std::size_t thirds =
        3 * std::max<std::size_t>((4 * clear + fan.count / 2) / fan.count, 1);
    for (std::size_t i = 0; i < clear; ++i) {
      mask[first + i] = (2 * i + 1) * thirds / (2 * clear) % 3 == 1 ? 1 : 0;
    }
  }
  return sectors_of(mask, fan);
}

Scan Hiding::masked(const Scan& recorded) const {
  Sectors both = hidden;
  both.insert(both.end(), blind.begin(), blind.end());
  return lidar::with_blind_beams(recorded, mask_of(both, recorded.fan()));
}

}  // namespace navmend::eval
