#include "twin/crowd.hpp"

namespace navmend::twin {
namespace {

constexpr double kLegRadiusM = 0.06;
constexpr double kHalfHipM = 0.1;
constexpr double kStrideM = 1.4;
constexpr double kSwingM = 0.2;
constexpr double kKeepOffWallsM = 0.35;
constexpr double kKeepOffRobotM = 0.9;
constexpr double kLongestStepS = 0.1;

}  // namespace

Crowd::Crowd(const FloorPlan& plan, int people, Random random) : plan_(plan), random_(random) {
  for (int i = 0; i < people; ++i) {
    Pose2 pose = plan.random_place(random_);
    pose.yaw_rad = random_.uniform(-kPi, kPi);
    people_.push_back({pose, random_.uniform(0.7, 1.4)});
  }
}

void Crowd::walk(Duration time, const Pose2& map_from_robot) {
  const Pose2 robot_from_map = map_from_robot.inverse();
  const int steps = static_cast<int>(std::ceil(to_seconds(time) / kLongestStepS));
  for (Person& person : people_) {
    for (int step = 0; step < steps; ++step) {
      const double step_s = to_seconds(time) / steps;
      const Pose2 next = person.pose * Pose2{person.speed_mps * step_s, 0,
                                             random_.normal(0, 0.3 * std::sqrt(step_s))};
      const double to_robot_m = (robot_from_map * next).distance_m();
      if (plan_.room_m(next) < kKeepOffWallsM ||
          to_robot_m < std::min(kKeepOffRobotM, (robot_from_map * person.pose).distance_m())) {
        person.pose.yaw_rad = random_.uniform(-kPi, kPi);
      } else {
        person.pose = next;
        person.walked_m += person.speed_mps * step_s;
      }
    }
  }
}

std::vector<Disc> Crowd::legs() const {
  std::vector<Disc> legs;
  for (const Person& person : people_) {
    const double swing_m = kSwingM * std::sin(2 * kPi * person.walked_m / kStrideM);
    for (const double side : {-1.0, 1.0}) {
      const Pose2 leg = person.pose * Pose2{side * swing_m, side * kHalfHipM};
      legs.push_back({leg.x_m, leg.y_m, kLegRadiusM});
    }
  }
  return legs;
}

}  // namespace navmend::twin
