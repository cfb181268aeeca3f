#pragma once

#include <cstdint>
#include <string_view>

namespace navmend {

/// Where a value comes from. Only kMeasured values are learnt from, scored against or taken as
/// evidence; a receiver's own extrapolation is kEstimated like ours.
enum class Origin : std::uint8_t { kMeasured, kEstimated, kMissing };

constexpr std::string_view to_string(Origin origin) noexcept {
  constexpr std::string_view kNames[] = {"measured", "estimated", "missing"};
  return kNames[static_cast<int>(origin)];
}

}  // namespace navmend
