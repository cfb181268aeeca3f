#pragma once

#include <cmath>

#include "navmend/core/time.hpp"

namespace navmend::report {

// Rounded numbers keep a page's JSON short. NaN stays, and is written as null.

inline double thousandths(double value) { return std::round(value * 1e3) / 1e3; }
inline double millionths(double value) { return std::round(value * 1e6) / 1e6; }

/// Counted from a chart's own start.
inline double chart_time_s(Time time, Time start) {
  return thousandths(to_seconds(time) - to_seconds(start));
}

}  // namespace navmend::report
