#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "navmend/core/time.hpp"

namespace navmend {

enum class AlarmKind : std::uint8_t {
  kJump,     ///< The pose stepped aside. The size is that step.
  kNoise,    ///< It scatters. The size is its RMS distance from a smooth path.
  kFreeze,   ///< It repeats while the robot moves. The size is how far it fell behind.
  kDrift,    ///< It parts from the wheel odometry. The size is how far.
  kHeading,  ///< The yaw stepped or parted from the wheels'. The size is the arc at 1 m: radians.
};

inline constexpr std::array<std::string_view, 5> kAlarmKindNames = {"jump", "noise", "freeze",
                                                                    "drift", "heading"};

constexpr std::string_view to_string(AlarmKind kind) {
  return kAlarmKindNames[static_cast<int>(kind)];
}

/// Each event is told twice, with the same number and time: at once, and settled when it is over.
/// The first pose of a burst of noise looks like a jump, and a drift has no size until it ends.
struct Alarm {
  int number = 0;  ///< Counts a stream's events from 1.
  Time time;       ///< Of the pose at which it was raised.
  AlarmKind kind = AlarmKind::kJump;
  double size_m = 0;
  bool is_settled = false;
};

}  // namespace navmend
