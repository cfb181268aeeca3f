#include "navmend/gnss/detail/vec2.hpp"

namespace navmend::gnss {

Vec2 unit(float angle_rad) noexcept {
  constexpr auto kQuarterRad = static_cast<float>(kPi / 2);
  if (!(std::abs(angle_rad) < 1e6F)) return kNoVec2;
  const int quarters =
      static_cast<int>(angle_rad * (1 / kQuarterRad) + std::copysign(0.5F, angle_rad));
  const float x = angle_rad - static_cast<float>(quarters) * kQuarterRad;
  const float x2 = x * x;
  // Taylor series, good to 3e-7 within an eighth of a turn.
  const Vec2 near = {1 + x2 * (-0.5F + x2 * (1.0F / 24 + x2 * (-1.0F / 720 + x2 * (1.0F / 40320)))),
                     x + x * x2 * (-1.0F / 6 + x2 * (1.0F / 120 + x2 * (-1.0F / 5040)))};
  const Vec2 turned = (quarters & 1) != 0 ? near.left() : near;
  return (quarters & 2) != 0 ? Vec2{-turned.x, -turned.y} : turned;
}

}  // namespace navmend::gnss
