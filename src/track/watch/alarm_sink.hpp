#pragma once

#include <algorithm>
#include <array>
#include <functional>

#include "navmend/track/detail/events.hpp"

namespace navmend::track {

/// Numbers and counts the alarms of one stream, and passes them to the listener.
class AlarmSink {
 public:
  explicit AlarmSink(std::function<void(const Alarm&)> listener) : listener_(std::move(listener)) {}

  /// The time that alarms bear from now on.
  void set_clock(Time now) { now_ = now; }
  [[nodiscard]] Time now() const { return now_; }

  Alarm raise(AlarmKind kind, double size_m) { return raise(kind, size_m, now_); }

  Alarm raise(AlarmKind kind, double size_m, Time time) {
    ++open_;
    const Alarm alarm{++raised_, time, kind, size_m, false};
    if (listener_) listener_(alarm);
    return alarm;
  }

  /// `end` is empty for an event that never was over.
  void settle(Alarm alarm, std::optional<Time> end) {
    if (end) alarm.end = std::max(*end, alarm.time);
    alarm.is_settled = true;
    --open_;
    ++counts_[static_cast<int>(alarm.kind)];
    if (listener_) listener_(alarm);
  }

  /// For an event that is over as soon as it shows.
  void raise_and_settle(AlarmKind kind, double size_m) { settle(raise(kind, size_m), now_); }

  [[nodiscard]] int raised() const { return raised_; }
  [[nodiscard]] bool has_open() const { return open_ > 0; }
  [[nodiscard]] const auto& counts() const { return counts_; }

 private:
  std::function<void(const Alarm&)> listener_;
  Time now_;
  int raised_ = 0;
  int open_ = 0;
  std::array<std::size_t, kAlarmKindNames.size()> counts_{};
};

}  // namespace navmend::track
