#include "navmend/gnss/detail/stamp_watch.hpp"

#include <algorithm>

#include "navmend/core/detail/stray_stamp.hpp"

namespace navmend::gnss {
namespace {

constexpr double kLeastLeapS = to_seconds(kLeastStampLeap);
constexpr double kPaceMemory = 0.9;
constexpr double kLeastPace = 0.7;  // Slower arrivals are a fast replay's, and tell nothing.
constexpr double kMostClockDrift = 0.01;

double seconds_between(Time from, Time to) { return to_seconds(to) - to_seconds(from); }

}  // namespace

bool StampWatch::has_arrivals() const noexcept {
  return stamp_ && passed_s_ > kLeastPace * stamped_s_;
}

bool StampWatch::strays(Time stamp, Time arrival) const noexcept {
  if (!stamp_ || !has_arrivals()) return false;
  const double step_s = seconds_between(*stamp_, stamp);
  const double waited_s = seconds_between(arrival_, arrival);
  if (step_s < 0) return step_s < -kLeastLeapS && waited_s >= 0;
  // A backlog that clears also outruns the arrivals, but never beats the least latency.
  return step_s > 2 * waited_s && seconds_between(stamp, arrival) < least_latency_s_ - kLeastLeapS;
}

void StampWatch::follow(Time stamp, Time arrival) noexcept {
  const double latency_s = seconds_between(stamp, arrival);
  const double step_s = stamp_ ? std::max(seconds_between(*stamp_, stamp), 0.0) : 0;
  const double waited_s = stamp_ ? std::max(seconds_between(arrival_, arrival), 0.0) : 0;
  least_latency_s_ =
      stamp_ ? std::min(latency_s, least_latency_s_ + kMostClockDrift * step_s) : latency_s;
  stamped_s_ = kPaceMemory * stamped_s_ + step_s;
  passed_s_ = kPaceMemory * passed_s_ + waited_s;
  stamp_ = stamp;
  arrival_ = arrival;
}

}  // namespace navmend::gnss
