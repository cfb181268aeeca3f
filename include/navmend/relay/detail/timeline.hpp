#pragma once

#include <optional>

#include "navmend/core/fix.hpp"

namespace navmend::relay {

/// Turns a receiver's stamps into times that run on smoothly when it first tells the date. A log
/// can be dated from its start by reading ahead; a live stream cannot.
class Timeline {
 public:
  /// The epoch's time. Empty if it has no fix and is on a made-up clock, as after a restart.
  std::optional<Time> place(const Fix& fix) noexcept;

  /// Says that the bridge has been given this position, so that its time must run on.
  void anchor(Time stamp) noexcept { anchor_ = stamp; }

  [[nodiscard]] Time time_of(Time stamp) const noexcept { return stamp - shift_; }

  /// The inverse of time_of(). Without a date, it is within the first day of 1970.
  [[nodiscard]] Time stamp_of(Time time) const noexcept;

 private:
  std::optional<Time> anchor_;
  Duration shift_{};  ///< Whole days.
};

}  // namespace navmend::relay
