#pragma once

#include <optional>

#include "track/watch/alarm_sink.hpp"
#include "track/watch/pose_delta.hpp"
#include "track/watch/wheel_history.hpp"

namespace navmend::track {

/// Finds a pose that stays in one place while the wheels drive off. Unlike a freeze or a drift,
/// that shows without any good driving before it.
class StuckDetector {
 public:
  static constexpr double kLeastWayM = 2;

  StuckDetector(const WheelHistory& wheels, AlarmSink& alarms) : wheels_(wheels), alarms_(alarms) {}

  /// A decision if the epoch belongs to such an event, or ends one.
  std::optional<FaultDecision> judge(const PoseDelta& delta);

  /// Settles an open event, and forgets the last epochs.
  void interrupt(std::optional<Time> end);

 private:
  /// Since the pose came to its place.
  struct Stay {
    Time compared;  ///< The wheels have been added up to here.
    Point moved = Point::Zero();
    Pose2 wheels{};
    double driven_m = 0;
    double driving_s = 0;
    bool is_told = false;  ///< By another detector.
  };

  void follow_wheels(Time until);

  const WheelHistory& wheels_;
  AlarmSink& alarms_;
  std::optional<Stay> stay_;
  std::optional<Alarm> alarm_;
};

}  // namespace navmend::track
