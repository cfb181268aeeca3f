#pragma once

#include <optional>

#include "navmend/core/time.hpp"
#include "navmend/gnss/detail/aid_fault.hpp"

namespace navmend::gnss {

/// How long a reading stands for its sensor, so that 1 Hz will do.
inline constexpr Duration kFresh = std::chrono::milliseconds(1100);

/// One sensor's mean over the open bin, or its last mean while that is fresh. It also tells
/// whether the sensor is silent or frozen. `Value` is float or Vec3.
template <class Value>
class SensorChannel {
 public:
  /// Unless the reading `may_repeat`, a run of equal ones far longer than any before is frozen.
  void add(Value value, Time time, bool may_repeat) noexcept;
  std::optional<Value> close(Time time) noexcept;
  [[nodiscard]] bool is_fresh(Time time) const noexcept;
  [[nodiscard]] bool is_frozen() const noexcept { return is_frozen_; }
  [[nodiscard]] AidFault fault(Time time) const noexcept;

  /// Says that the true value is not the first. One that has never changed is frozen, then.
  void expect_change() noexcept;

 private:
  Value last_{};
  Time changed_;
  int changes_ = 0;
  int repeats_ = 0;
  int most_repeats_ = 0;
  bool is_frozen_ = false;
  Value mean_{};
  int count_ = 0;
  std::optional<Time> last_time_;
};

}  // namespace navmend::gnss
