#pragma once

#include "navmend/core/time.hpp"

namespace navmend {

/// A stamp can be a stray only if it is further than this from the one before.
inline constexpr Duration kLeastStampLeap = std::chrono::seconds(1);

/// More stamps in a row than this are no strays: the clock was set.
inline constexpr int kLongestStrayRun = 3;

/// Whether a stream that leapt by `leap` goes on as if it had not, with a stamp that is `later`
/// than the one before the leap.
constexpr bool resumes_after_leap(Duration leap, Duration later) noexcept {
  return later > Duration{} && later < std::chrono::abs(leap) / 2;
}

}  // namespace navmend
