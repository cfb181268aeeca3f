#include "twin/tour.hpp"

#include <algorithm>

namespace navmend::twin {
namespace {

constexpr double kLookAheadM = 0.6;
constexpr double kTurnGainPerS = 2;
constexpr double kTopYawRateRadps = 1;
constexpr double kTurnOnTheSpotRad = 0.8;  // With the route further to the side, the robot stops.
constexpr double kAccelerationMps2 = 0.6;
constexpr double kBrakingMps2 = 1.5;
constexpr double kYawAccelerationRadps2 = 2.5;
constexpr double kPauseChance = 0.3;

}  // namespace

VelocityCommand Tour::steer(Time time, Duration period, const Pose2& map_from_robot) {
  const Pose2 robot_from_map = map_from_robot.inverse();
  const double look_ahead_m = kLookAheadM + 0.3 * std::max(command_.speed_mps - 1, 0.0);
  while (next_point_ < route_.size() &&
         (robot_from_map * route_[next_point_]).distance_m() < look_ahead_m) {
    ++next_point_;
  }
  if (next_point_ == route_.size() && time >= paused_until_) {
    const bool pauses = !route_.empty() && random_.chance(kPauseChance);
    route_ = plan_.random_route(map_from_robot, random_);
    next_point_ = 0;
    paused_until_ = time + (pauses ? from_seconds(random_.uniform(2, 5)) : period);
  }

  double speed_mps = 0;
  double yaw_rate_radps = 0;
  if (next_point_ < route_.size() && time >= paused_until_) {
    const Pose2 target = robot_from_map * route_[next_point_];
    const double bearing_rad = std::atan2(target.y_m, target.x_m);
    const double to_goal_m = (robot_from_map * route_.back()).distance_m();
    yaw_rate_radps = std::clamp(kTurnGainPerS * bearing_rad, -kTopYawRateRadps, kTopYawRateRadps);
    speed_mps = std::min({top_speed_mps_, to_goal_m, 1.5 * plan_.room_m(map_from_robot)}) *
                std::max(1 - std::abs(bearing_rad) / kTurnOnTheSpotRad, 0.0);
  }

  const double period_s = to_seconds(period);
  command_.time = time;
  command_.speed_mps += std::clamp(speed_mps - command_.speed_mps, -kBrakingMps2 * period_s,
                                   kAccelerationMps2 * period_s);
  command_.yaw_rate_radps +=
      std::clamp(yaw_rate_radps - command_.yaw_rate_radps, -kYawAccelerationRadps2 * period_s,
                 kYawAccelerationRadps2 * period_s);
  return command_;
}

}  // namespace navmend::twin
