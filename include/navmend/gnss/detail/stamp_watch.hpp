#pragma once

#include <optional>

#include "navmend/core/time.hpp"

namespace navmend::gnss {

/// Tells a stamp that leaps from an outage, by the times of arrival: in an outage they leap too.
class StampWatch {
 public:
  /// Takes each fix whose stamp is no stray.
  void follow(Time stamp, Time arrival) noexcept;

  /// Whether the times of arrival tell anything. Those of a fast replay do not.
  [[nodiscard]] bool has_arrivals() const noexcept;

  [[nodiscard]] bool strays(Time stamp, Time arrival) const noexcept;

 private:
  std::optional<Time> stamp_;  ///< Of the last fix that did not stray, as is the arrival.
  Time arrival_;
  double least_latency_s_ = 0;
  double stamped_s_ = 0;  ///< How far each clock went lately.
  double passed_s_ = 0;
};

}  // namespace navmend::gnss
