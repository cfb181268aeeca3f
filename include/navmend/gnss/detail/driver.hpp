#pragma once

#include <utility>

#include "navmend/gnss/bridge.hpp"
#include "navmend/gnss/detail/stamp_watch.hpp"

namespace navmend::gnss {

/// Drives a bridge with a receiver's stream, for logs, nodes, the relay and the firmware alike. It
/// keeps stray stamps from the bridge, restarts it when the receiver's clock was set, and gives a
/// Receipt for every epoch. `take` is called with that of each epoch that the receiver left out.
class Driver {
 public:
  explicit Driver(const BridgeOptions& options, Duration period = {}) noexcept
      : bridge_(options, period) {}

  /// Call it before each push(), and leave that out if it returns false: the stamp is a stray.
  bool admit(Time stamp, Time arrival) noexcept {
    return admit(stamp, arrival, stamps_.strays(stamp, arrival));
  }

  /// The same, for a caller that has other evidence of whether the stamp leaps alone.
  bool admit(Time stamp, Time arrival, bool leaps) noexcept;

  template <class Take>
  Receipt push(const Fix& fix, Time received, Take&& take) {
    Receipt receipt =
        bridge_.push(fix, received, [&](const Fix& lost) { take(lost_receipt(lost)); });
    receipt.clock_reset |= std::exchange(is_new_clock_, false);
    return receipt;
  }

  template <class Take>
  void advance_to(Time now, Take&& take) {
    bridge_.advance_to(now, [&](const Fix& lost) { take(lost_receipt(lost)); });
  }

  template <class Reading>
  void push_aid(const Reading& reading, Time received) noexcept {
    bridge_.push(reading, received);
  }

  void forget_imu() noexcept { bridge_.forget_imu(); }

  /// Whether admit() has restarted the bridge since the last push().
  [[nodiscard]] bool is_new_clock() const noexcept { return is_new_clock_; }

  [[nodiscard]] const Bridge& bridge() const noexcept { return bridge_; }
  [[nodiscard]] const StampWatch& stamps() const noexcept { return stamps_; }

 private:
  [[nodiscard]] Receipt lost_receipt(const Fix& fix) const noexcept;

  Bridge bridge_;
  StampWatch stamps_;
  int strays_ = 0;  ///< In a row.
  bool is_new_clock_ = false;
};

/// Passes on a fix whose stamp strays as suspect, standing at the time `now`.
Receipt stray_receipt(const Fix& fix, Time now) noexcept;

/// The cheapest options for a bridge that is only to find outages and suspect fixes.
constexpr BridgeOptions gating_only() noexcept {
  BridgeOptions options;
  options.method = FixMethod::kHold;
  options.max_error_m = 0;
  return options;
}

}  // namespace navmend::gnss
