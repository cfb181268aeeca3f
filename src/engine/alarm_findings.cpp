#include "navmend/engine/detail/alarm_findings.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace navmend::engine {
namespace {

std::string text_of(const Alarm& alarm) {
  const std::string by = std::isnan(alarm.size_m) ? "" : fmt::format(" by {:.2f} m", alarm.size_m);
  switch (alarm.kind) {
    case AlarmKind::kJump:
      return fmt::format("The pose stepped aside{}.", by);
    case AlarmKind::kNoise:
      return fmt::format("The pose scatters{}. Check that only one node publishes it.", by);
    case AlarmKind::kFreeze:
      return "The pose repeats while the robot moves.";
    case AlarmKind::kDrift:
      return fmt::format("The pose and the wheels parted{}.", by);
    case AlarmKind::kHeading:
      return fmt::format("The heading is off by {:.0f} degrees.", degrees(alarm.size_m));
    case AlarmKind::kSlip:
      return fmt::format("The wheels are off{}, while the pose agrees with the scans.", by);
    case AlarmKind::kInvalid:
      return "The pose is no position, or its stamp stands still.";
    case AlarmKind::kSilent:
      return "The pose stopped coming while the robot drove.";
    case AlarmKind::kLost:
      break;
  }
  std::string text = fmt::format("The localizer is lost: the scans contradict its pose{}.", by);
  if (const std::optional<Pose2>& pose = alarm.true_pose) {
    text +=
        fmt::format(" The map first put the robot at x {:.2f} m, y {:.2f} m, yaw {:.0f} degrees.",
                    pose->x_m, pose->y_m, degrees(pose->yaw_rad));
  }
  return text;
}

}  // namespace

Finding finding_of(const Alarm& alarm, Time last) {
  const Severity severity = alarm.kind == AlarmKind::kSlip ? Severity::kWarning : Severity::kError;
  return {std::string(to_string(alarm.kind)),
          severity,
          {},
          alarm.time,
          alarm.end.value_or(std::max(last, alarm.time)),
          text_of(alarm)};
}

}  // namespace navmend::engine
