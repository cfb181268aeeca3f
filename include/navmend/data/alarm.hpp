// A fault of a pose, as the engine emits it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "navmend/core/pose2.hpp"
#include "navmend/core/time.hpp"

namespace navmend {

enum class AlarmKind : std::uint8_t {
  kJump,     ///< The pose stepped aside. The size is that step.
  kNoise,    ///< It scatters. The size is its RMS distance from a smooth path.
  kFreeze,   ///< It repeats while the robot moves. The size is how far it fell behind.
  kDrift,    ///< It parts from the wheel odometry. The size is how far.
  kHeading,  ///< The yaw stepped or parted from the wheels'. The size is the arc at 1 m: radians.
  kLost,     ///< It disagrees with the scans or the map. The size is how far it was off at most.
  kSlip,     ///< The wheels disagree with the scans, while the pose is right. The size is how far.
  kInvalid,  ///< It is no position, or its stamp stands still. The size is the way driven
             ///< meanwhile.
  kSilent,   ///< It stopped coming while the robot drove. The size is that way.
};

inline constexpr std::array<std::string_view, 9> kAlarmKindNames = {
    "jump", "noise", "freeze", "drift", "heading", "lost", "slip", "invalid", "silent"};

constexpr std::string_view to_string(AlarmKind kind) {
  return kAlarmKindNames[static_cast<int>(kind)];
}

/// Each event is told twice, with the same number and time: at once, and settled when it is over.
/// The first pose of a burst of noise looks like a jump, and a drift has no size until it ends.
struct Alarm {
  int number = 0;  ///< Counts a stream's events from 1.
  Time time;       ///< Of the pose at which it was raised.
  AlarmKind kind = AlarmKind::kJump;
  double size_m = 0;  ///< NaN if it is not known.
  bool is_settled = false;
  std::optional<Time> end{};  ///< When it was over. Empty if it was not, also when it is settled.
  std::optional<Pose2> true_pose{};  ///< For kLost: where the map puts the robot, if it can.
};

}  // namespace navmend
