#pragma once

#include <optional>

#include "navmend/core/detail/fix_quality.hpp"
#include "navmend/core/fix.hpp"

namespace navmend {

/// Gives a table's fix its origin, by what the table `stated`, if anything, and by the fix itself.
/// `is_void` is whether a status beside it says that the receiver had no fix. A missing fix loses
/// its position, and a receiver's own extrapolation is an estimate whatever was stated.
inline void settle_origin(Fix& fix, std::optional<Origin> stated, bool is_void = false) {
  const bool is_estimate = stated == Origin::kEstimated;
  // Loggers write 0, 0 while the receiver has no fix.
  const bool invalid = fix.quality == 0 || is_void ||
                       (fix.lat_deg == 0 && fix.lon_deg == 0 && stated != Origin::kMeasured);
  if (!fix.has_position() || stated == Origin::kMissing || (invalid && !is_estimate)) {
    fix.origin = Origin::kMissing;
    fix.lat_deg = fix.lon_deg = kNaN;
  } else if (is_estimate || is_unmeasured(fix.quality)) {
    fix.origin = Origin::kEstimated;
    if (!is_estimate) fix.method = FixMethod::kReceiver;
  } else {
    fix.origin = Origin::kMeasured;
  }
}

}  // namespace navmend
