#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "navmend/core/fix.hpp"
#include "navmend/gnss/detail/epoch_clock.hpp"

namespace navmend::engine {

inline constexpr std::size_t kFixesForPeriod = gnss::EpochClock::kIntervals + 1;

/// The period that a log's first fixes tell, or zero. With it, an outage among them is found too.
inline Duration period_of(const std::vector<Fix>& first) {
  gnss::EpochClock clock;
  std::optional<Time> last;
  for (const Fix& fix : first) {
    if (last && fix.time <= *last) continue;
    clock.observe(fix.time);
    last = fix.time;
  }
  return clock.period();
}

}  // namespace navmend::engine
