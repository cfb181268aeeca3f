#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace navmend {

/// A stream that aids the work on other streams.
enum class Aid : std::uint8_t { kWheels, kGyro, kAccelerometer, kCompass, kScanner, kMap };

/// Those that bridge fixes.
inline constexpr std::initializer_list<Aid> kFixAids = {
    Aid::kWheels, Aid::kGyro, Aid::kAccelerometer, Aid::kCompass, Aid::kScanner};

constexpr std::string_view to_string(Aid aid) noexcept {
  constexpr std::string_view kNames[] = {"wheels",  "gyro",    "accelerometer",
                                         "compass", "scanner", "map"};
  return kNames[static_cast<int>(aid)];
}

}  // namespace navmend
