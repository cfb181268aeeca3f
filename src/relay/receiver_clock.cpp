#include "navmend/relay/detail/receiver_clock.hpp"

#include <algorithm>

namespace navmend::relay {
namespace {

// An epoch that is later than this has a stamp that jumped back.
constexpr Duration kMaxJitter = std::chrono::seconds(5);

// Per epoch. It is far more than two crystals drift apart, and less than an IMU's period.
constexpr Duration kMaxCreep = std::chrono::milliseconds(1);

// In a replay, a pause is more likely a busy computer than an outage.
constexpr Duration kReplayPatience = std::chrono::seconds(2);

}  // namespace

void ReceiverClock::observe(Time stamp, Time arrival) noexcept {
  const Duration lateness = stamp_at(arrival) - stamp;
  if (!is_set_ || lateness > kMaxJitter) {
    least_delay_ += lateness;
    jitter_ = {};
  } else {
    least_delay_ += lateness < Duration{} ? lateness : std::min(lateness / 16, kMaxCreep);
    jitter_ = std::max(lateness, jitter_ - jitter_ / 8);
  }
  is_replay_ = is_set_ && arrival - last_arrival_ < (stamp - last_stamp_) / 2;
  is_set_ = true;
  last_stamp_ = stamp;
  last_arrival_ = arrival;
}

Duration ReceiverClock::patience() const noexcept { return is_replay_ ? kReplayPatience : jitter_; }

}  // namespace navmend::relay
