#pragma once

#include <deque>
#include <optional>

#include "navmend/twin/simulator.hpp"
#include "twin/tour.hpp"

namespace navmend::twin {

/// The robot's true motion at one time.
struct Motion {
  Pose2 map_from_robot;
  VelocityCommand told;
  VelocityCommand done;  ///< What it was told, but with no speed against an obstacle.
  double acceleration_mps2 = 0;
};

/// Where a robot ends that keeps these speeds for a while, seen from where it starts.
Pose2 arc(double speed_mps, double yaw_rate_radps, double seconds);

/// Moves the robot by a tour or by recorded commands, as far as it is asked about.
class Drive {
 public:
  static constexpr Duration kTick = std::chrono::milliseconds(50);

  /// The plan must outlive the drive. The first of `commands` is given at `start`.
  Drive(const FloorPlan& plan, const TwinOptions& options, Commands commands, Time start,
        Random random);

  /// Requires a time from the start on, and at most 5 s before the latest that was asked about.
  Motion at(Time time);

  /// Has the robot set down about `distance_m` away, at the first tick that is yet to come and not
  /// before `time`.
  void carry(Time time, double distance_m, Random random) { carry_ = {time, distance_m, random}; }

  /// When the recorded commands ran out, once they have.
  [[nodiscard]] std::optional<Time> end() const { return end_; }
  [[nodiscard]] double distance_m() const { return distance_m_; }
  [[nodiscard]] Duration time_blocked() const { return time_blocked_; }

 private:
  struct Carry {
    Time time;
    double distance_m;
    Random random;
  };

  void tick(Time time, Pose2 map_from_robot);
  VelocityCommand replay(Time time);

  const FloorPlan& plan_;
  std::optional<Tour> tour_;
  std::optional<Carry> carry_;
  Commands commands_;
  std::optional<VelocityCommand> next_command_;
  VelocityCommand held_command_;
  Duration replay_shift_{};
  std::optional<Time> end_;
  std::deque<Motion> ticks_;
  double distance_m_ = 0;
  Duration time_blocked_{};
};

}  // namespace navmend::twin
