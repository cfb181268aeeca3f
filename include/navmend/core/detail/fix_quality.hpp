#pragma once

#include <cstdint>

namespace navmend {

// Values of Fix::quality, which are those of NMEA's GGA sentence.
inline constexpr std::int8_t kRtkFixedQuality = 4;
inline constexpr std::int8_t kRtkFloatQuality = 5;
inline constexpr std::int8_t kDeadReckoningQuality = 6;

/// Dead reckoning, manual input or simulation.
constexpr bool is_unmeasured(int quality) noexcept {
  return quality >= kDeadReckoningQuality && quality <= 8;
}

}  // namespace navmend
