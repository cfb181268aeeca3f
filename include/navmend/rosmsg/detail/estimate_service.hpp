#pragma once

#include <cstdint>
#include <optional>

#include "navmend/core/fix.hpp"

/// NavSatStatus::service has a bit for each of four satellite systems. An estimate uses none, and
/// sets the top bit instead, with its FixMethod in the three below. That keeps its origin whatever
/// its status, and tells it from a stale position that a driver sends with STATUS_NO_FIX.
namespace navmend::rosmsg::estimate_service {

inline constexpr int kMark = 0x8000;
inline constexpr int kMethodShift = 12;
inline constexpr int kMethodBits = 7 << kMethodShift;

constexpr std::uint16_t of(FixMethod method) {
  return static_cast<std::uint16_t>(kMark | (static_cast<int>(method) << kMethodShift));
}

/// Empty for a service that is not an estimate's.
constexpr std::optional<FixMethod> method_in(int service) {
  if ((service & ~kMethodBits) != kMark) return std::nullopt;
  return static_cast<FixMethod>((service & kMethodBits) >> kMethodShift);
}

}  // namespace navmend::rosmsg::estimate_service
