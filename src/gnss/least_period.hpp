#pragma once

#include "navmend/core/time.hpp"

namespace navmend::gnss {

/// No receiver is faster. Shorter intervals are a burst of fixes that were stamped on arrival.
inline constexpr Duration kLeastPeriod = std::chrono::milliseconds(5);

}  // namespace navmend::gnss
