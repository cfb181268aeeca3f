#include "navmend/relay/detail/timeline.hpp"

#include "navmend/core/detail/calendar.hpp"

namespace navmend::relay {
namespace {

// Undated stamps count from 1970, and satellite navigation from 1980.
bool is_dated(Time stamp) noexcept { return stamp >= Time(day_number({1980, 1, 1}) * kDay); }

}  // namespace

std::optional<Time> Timeline::place(const Fix& fix) noexcept {
  if (anchor_ && std::chrono::abs(fix.time - *anchor_) > kDay) {
    if (fix.origin == Origin::kMissing) return std::nullopt;
    if (is_dated(fix.time) && !is_dated(*anchor_)) {
      shift_ = (fix.time - *anchor_ + kDay / 2) / kDay * kDay;
    }
  }
  return time_of(fix.time);
}

Time Timeline::stamp_of(Time time) const noexcept {
  const Time stamp = time + shift_;
  return is_dated(stamp) ? stamp : Time(split_day(stamp).of_day);
}

}  // namespace navmend::relay
