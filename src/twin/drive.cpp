#include "twin/drive.hpp"

#include "navmend/base/error.hpp"

namespace navmend::twin {
namespace {

constexpr double kRobotRadiusM = 0.25;
constexpr std::size_t kTicksKept = 110;

}  // namespace

Pose2 arc(double speed_mps, double yaw_rate_radps, double seconds) {
  const double half_turn_rad = yaw_rate_radps * seconds / 2;
  const double chord_m =
      speed_mps * seconds * (half_turn_rad == 0 ? 1 : std::sin(half_turn_rad) / half_turn_rad);
  return {chord_m * std::cos(half_turn_rad), chord_m * std::sin(half_turn_rad), 2 * half_turn_rad};
}

Drive::Drive(const FloorPlan& plan, const TwinOptions& options, Commands commands, Time start,
             Random random)
    : plan_(plan), commands_(std::move(commands)) {
  Pose2 pose = options.start ? *options.start : plan.random_place(random);
  if (!options.start) pose.yaw_rad = random.uniform(-kPi, kPi);
  if (plan.room_m(pose) < kRobotRadiusM) {
    throw Error("the initial pose is not on free floor, 25 cm or more from any obstacle");
  }
  if (commands_) {
    next_command_ = commands_();
    if (next_command_) replay_shift_ = start - next_command_->time;
  } else {
    tour_.emplace(plan, options.speed_mps, random);
  }
  tick(start, pose);
}

VelocityCommand Drive::replay(Time time) {
  while (next_command_ && next_command_->time + replay_shift_ <= time) {
    held_command_ = *next_command_;
    next_command_ = commands_();
  }
  if (end_) held_command_ = {};
  if (!next_command_ && !end_) end_ = time + kTick;
  held_command_.time = time;
  return held_command_;
}

void Drive::tick(Time time, Pose2 map_from_robot) {
  if (carry_ && time >= carry_->time) {
    map_from_robot = plan_.place_away(map_from_robot, carry_->distance_m, carry_->random);
    if (tour_) tour_->drop_route();
    carry_.reset();
  }
  const VelocityCommand told = tour_ ? tour_->steer(time, kTick, map_from_robot) : replay(time);
  const double tick_s = to_seconds(kTick);
  VelocityCommand done = told;
  if (plan_.room_m(map_from_robot * arc(told.speed_mps, told.yaw_rate_radps, tick_s)) <
      kRobotRadiusM) {
    done.speed_mps = 0;
    time_blocked_ += kTick;
  }
  const double before_mps = ticks_.empty() ? done.speed_mps : ticks_.back().done.speed_mps;
  distance_m_ += std::abs(done.speed_mps) * tick_s;
  ticks_.push_back({map_from_robot, told, done, (done.speed_mps - before_mps) / tick_s});
  if (ticks_.size() > kTicksKept) ticks_.pop_front();
}

Motion Drive::at(Time time) {
  const auto carried_on = [](Motion motion, Time until) {
    motion.map_from_robot =
        motion.map_from_robot * arc(motion.done.speed_mps, motion.done.yaw_rate_radps,
                                    to_seconds(until - motion.done.time));
    return motion;
  };
  for (Time next = ticks_.back().done.time + kTick; next <= time; next += kTick) {
    tick(next, carried_on(ticks_.back(), next).map_from_robot);
  }
  return carried_on(ticks_[(time - ticks_.front().done.time) / kTick], time);
}

}  // namespace navmend::twin
