#pragma once

#include <deque>
#include <functional>
#include <map>

#include "navmend/data/alarm.hpp"

namespace navmend::localization {

/// Holds the alarms that the poses alone raised against the scans, and numbers all alarms anew.
///
/// A step that the scans confirm was a correction or a real motion, and is dropped. So is all that
/// is a part of being lost. Without scans at its time, an alarm passes.
class AlarmFilter {
 public:
  using Listener = std::function<void(const Alarm&)>;

  /// A pose that stays this near to where the scans put it is confirmed.
  static constexpr double kConfirmedM = 0.35;

  explicit AlarmFilter(Listener listener) : listener_(std::move(listener)) {}

  /// Takes an alarm of the poses alone, when it is raised and when it is settled.
  void add(const Alarm& alarm);

  struct Evidence {
    Time time;
    double
        error_m;  ///< From the nearest place that the scans support; NaN before they support one.
    bool is_suspect;
    bool is_lost;
  };

  void add(const Evidence& evidence);

  /// Passes the alarms that have waited too long for the scans, or at the end all.
  void advance_to(Time now);
  void finish();

  /// Numbers an alarm of the scans' own, and passes it on.
  Alarm raise(Alarm alarm);
  void settle(Alarm alarm);

  [[nodiscard]] const auto& counts() const { return counts_; }
  [[nodiscard]] std::size_t dropped() const { return dropped_; }

 private:
  enum class State : std::uint8_t { kHeld, kPassed, kDropped };

  struct Entry {
    Alarm latest;
    State state = State::kHeld;
    Alarm passed{};
  };

  [[nodiscard]] State judge(const Alarm& alarm, bool must_decide) const;
  void work_off(bool at_end);

  Listener listener_;
  std::map<int, Entry> entries_;  ///< By the number that they came with.
  std::deque<Evidence> evidence_;
  Time now_;
  int raised_ = 0;
  std::size_t dropped_ = 0;
  std::array<std::size_t, kAlarmKindNames.size()> counts_{};
};

}  // namespace navmend::localization
