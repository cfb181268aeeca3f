#include "navmend/lidar/filler.hpp"

namespace navmend::lidar {

Scan with_blind_beams(Scan scan, const BeamMask& blind) {
  scan.bounds_m.resize(scan.size());
  for (std::size_t beam = 0; beam < scan.size(); ++beam) {
    if (blind[beam] != 0 || scan.bounds_m[beam] > 0) {
      scan.ranges_m[beam] = scan.bounds_m[beam] = kNaNf;
    } else {
      scan.bounds_m[beam] = 0;
    }
  }
  return scan;
}

std::optional<Scan> Filler::pop() {
  if (ready_.empty()) return std::nullopt;
  std::optional<Scan> scan = std::move(ready_.front());
  ready_.pop_front();
  return scan;
}

}  // namespace navmend::lidar
