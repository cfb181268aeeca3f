#pragma once

#include <deque>
#include <optional>

#include "track/watch/alarm_sink.hpp"
#include "track/watch/wheel_history.hpp"

namespace navmend::track {

/// Whether a pose is a position at all.
bool is_position(const Pose& pose);

/// Finds the times without a usable pose: those that come are no position or repeat their stamp, or
/// none comes while the wheels drive. It goes by the stream's own habits, so a pose that is only
/// sent after some way is normal. It needs no rate, and watches from the first sample on.
class OutageDetector {
 public:
  /// The sink must outlive it.
  explicit OutageDetector(AlarmSink& alarms) : alarms_(alarms) {}

  void add(const Pose& pose);
  void add(const Odometry& wheels);

  /// Settles an open event.
  void close(std::optional<Time> end);

  /// How far the wheels must get without a pose, for an alarm.
  [[nodiscard]] double least_way_m() const;

 private:
  /// What passed between two usable poses.
  struct Gap {
    double stamps_s = 0;
    double wheels_s = 0;  ///< By the wheels' clock, which also tells how late a pose arrives.
    double way_m = 0;
    double repeats = 0;  ///< Of the stamp.
  };

  void resume(Time stamp);
  void raise(AlarmKind kind, Time time);

  /// The median of late, among those above zero. NaN until the stream has shown its habits.
  [[nodiscard]] double usual(double Gap::*measure) const;
  [[nodiscard]] double driven_m() const;

  AlarmSink& alarms_;
  WheelHistory wheels_{std::chrono::seconds(1)};
  std::deque<Gap> gaps_;
  Gap gap_;                       ///< The one that is going on, since
  std::optional<Time> stamp_;     ///< this pose, or the stream's first,
  WheelHistory::Reckoning from_;  ///< at which the wheels were here.
  bool had_position_ = false;
  bool is_garbled_ = false;  ///< The last pose was not usable.
  std::optional<Alarm> alarm_;
};

}  // namespace navmend::track
