#pragma once

#include "navmend/core/time.hpp"

namespace navmend::relay {

/// Tells the receiver's time from a local clock, by when its epochs arrive.
///
/// It runs behind true time by the receiver's least delay, which no listener can see.
class ReceiverClock {
 public:
  /// Takes each epoch's stamp, and the local time at which its first sentence arrived.
  void observe(Time stamp, Time arrival) noexcept;

  [[nodiscard]] bool is_set() const noexcept { return is_set_; }

  /// The stamp of an epoch that arrived promptly at `local`. Unless the stamps jump back, it never
  /// steps back by more than a millisecond.
  [[nodiscard]] Time stamp_at(Time local) const noexcept { return local - least_delay_; }

  /// The stamp of an epoch that arrived at `local` as late as any has recently.
  [[nodiscard]] Time overdue_at(Time local) const noexcept { return stamp_at(local) - patience(); }

 private:
  [[nodiscard]] Duration patience() const noexcept;

  bool is_set_ = false;
  bool is_replay_ = false;  ///< Epochs come much faster than their stamps say, as from a file.
  Time last_stamp_;
  Time last_arrival_;
  Duration least_delay_{};
  Duration jitter_{};  ///< The most that an epoch has recently been later than that.
};

}  // namespace navmend::relay
