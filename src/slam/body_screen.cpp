#include "navmend/slam/detail/body_screen.hpp"

namespace navmend::slam {

void BodyScreen::apply(Scan& scan) {
  constexpr float kBodyM = 0.6F;
  constexpr float kRate = 0.05F;
  constexpr float kClear = 0.7F;  // Above what dropouts and mixed returns at an edge reach.
  for (std::size_t beam = 0; beam < scan.size(); ++beam) {
    float& range_m = scan.ranges_m[beam];
    // An upright scan's angles start at -180 degrees or later.
    const auto direction = static_cast<int>(degrees(scan.fan().angle_rad(beam)) + 180.5);
    float& openness = openness_[direction % kDirections];
    if (openness > kClear || std::isnan(range_m)) continue;
    openness += kRate * ((range_m > kBodyM ? 1.0F : 0.0F) - openness);
    if (range_m <= kBodyM) range_m = kNaNf;
  }
}

}  // namespace navmend::slam
