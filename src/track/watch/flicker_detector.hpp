#pragma once

#include <optional>

#include "navmend/track/detail/options.hpp"
#include "track/watch/alarm_sink.hpp"
#include "track/window.hpp"

namespace navmend::track {

/// Finds a pose that keeps leaping to and fro by one offset, as it does when two nodes publish it.
/// It takes every pose, since resampling may keep those of one publisher only.
class FlickerDetector {
 public:
  FlickerDetector(const WatchOptions& options, AlarmSink& alarms)
      : options_(options), alarms_(alarms) {}

  void add(const Point& position);

  [[nodiscard]] bool flickers() const { return flickers_; }

  /// Requires flickers(). Goes on with an alarm that the same fault has raised, or else raises one.
  void take_over(const std::optional<Alarm>& open);

  /// Settles an open event.
  void close(bool is_over);

 private:
  const WatchOptions& options_;
  AlarmSink& alarms_;

  std::optional<Point> last_;
  Point leap_ = Point::Zero();  ///< The mean of the last leaps, in the direction of the last.
  Point last_leap_ = Point::Zero();
  int flips_ = 0;  ///< In a row.
  int poses_since_flip_ = 0;
  int poses_since_run_ = 0;
  Time last_flip_;
  double size_m_ = 0;
  bool flickers_ = false;
  std::optional<Alarm> alarm_;
};

}  // namespace navmend::track
