#pragma once

#include <cstdint>
#include <optional>

#include "navmend/core/fix.hpp"

namespace navmend::gnss {

struct Receipt;

/// Tells a stamp that leaps from an outage, by the times of arrival: in an outage they leap too.
class StampWatch {
 public:
  enum class Verdict : std::uint8_t {
    kUsual,
    kStray,     ///< The fix belongs at its time of arrival, and the clock is as it was.
    kNewClock,  ///< So many have strayed in a row that the clock was set.
  };

  Verdict judge(Time stamp, Time arrival) noexcept {
    return count(stamp, arrival, strays(stamp, arrival));
  }

  /// Like judge(), for a caller that knows whether the stamp strays.
  Verdict count(Time stamp, Time arrival, bool is_stray) noexcept;

  /// Whether the times of arrival tell anything. Those of a fast replay do not.
  [[nodiscard]] bool has_arrivals() const noexcept;

  /// Only asks, for a stamp that is no evidence of a new clock.
  [[nodiscard]] bool strays(Time stamp, Time arrival) const noexcept;

 private:
  void follow(Time stamp, Time arrival) noexcept;

  std::optional<Time> stamp_;  ///< Of the last fix that did not stray, as is the arrival.
  Time arrival_;
  double least_latency_s_ = 0;
  double stamped_s_ = 0;  ///< How far each clock went lately.
  double passed_s_ = 0;
  int strays_ = 0;
};

/// Passes a stray fix on as suspect, standing at the time `now`.
Receipt stray_receipt(const Fix& fix, Time now) noexcept;

}  // namespace navmend::gnss
