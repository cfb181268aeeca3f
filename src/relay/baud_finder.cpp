#include "navmend/relay/detail/baud_finder.hpp"

namespace navmend::relay {
namespace {

constexpr Duration kTrialTime = std::chrono::milliseconds(1100);  // A whole epoch at 1 Hz.
constexpr Duration kGarbledTime = std::chrono::seconds(3);        // Before leaving a proven rate.
constexpr Duration kSilence = std::chrono::seconds(5);

// Fewer are stray pulses. A fast burst that is read at a slow rate gives only a few bytes, too.
constexpr std::size_t kLeastGarbageBytes = 4;

}  // namespace

bool BaudFinder::hear(std::size_t bytes, bool made_sense, Time now) noexcept {
  if (bytes == 0) {
    if (now - last_byte_ < kSilence) return false;
    is_searching_ = false;
    return change_to(trusted_baud_);
  }
  last_byte_ = now;
  if (made_sense) {
    trusted_baud_ = baud_;
    is_proven_ = true;
    is_searching_ = false;
    next_trial_ = 0;
    garbage_bytes_ = 0;
    return false;
  }

  if (garbage_bytes_ == 0) garbage_since_ = now;
  garbage_bytes_ += bytes;
  if (garbage_bytes_ < kLeastGarbageBytes ||
      now - garbage_since_ < (is_proven_ ? kGarbledTime : kTrialTime)) {
    return false;
  }
  is_searching_ = true;
  if (kBaudRates[next_trial_ % kBaudRates.size()] == baud_) ++next_trial_;
  return change_to(kBaudRates[next_trial_++ % kBaudRates.size()]);
}

bool BaudFinder::change_to(std::uint32_t baud) noexcept {
  garbage_bytes_ = 0;
  if (baud == baud_) return false;
  baud_ = baud;
  is_proven_ = false;
  return true;
}

}  // namespace navmend::relay
