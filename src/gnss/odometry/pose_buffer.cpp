#include "navmend/gnss/detail/odometry/pose_buffer.hpp"

#include <algorithm>
#include <utility>

#include "navmend/gnss/detail/fix_step.hpp"
#include "navmend/gnss/detail/inertial/sensor_channel.hpp"

namespace navmend::gnss {
namespace {

constexpr Duration kPoseSpacing = std::chrono::milliseconds(50);
constexpr Duration kVelocitySpan = std::chrono::milliseconds(600);  // Stamps come in bursts.
constexpr Duration kLongestSilence = std::chrono::seconds(5);
constexpr float kPeriodStep = 1.02F;
constexpr float kUnseenSpeedShare = 0.5F;
constexpr float kUnseenAccelMps2 = 0.3F;

// A pose that moves further than this, beyond twice its last speed, was reset.
constexpr float kLeapM = 3;

// The wheels' errors, as variances per metre driven and per radian turned.
constexpr float kMoveM2PerM = 3e-4F;
constexpr float kMoveM2PerRad = 1e-3F;
constexpr float kTurnRad2PerM = 2e-4F;
constexpr float kTurnRad2PerRad = 3e-4F;

}  // namespace

void PoseBuffer::push(Time time, const Displacement& moved) noexcept {
  Stamped next = poses_[0];
  const Duration since = time - next.time;
  const float last_m = (next.at_m - pose_at(next.time - kVelocitySpan).at_m).norm();
  const float reach_m = kLeapM + 2 * last_m * (1 + seconds(since) / seconds(kVelocitySpan));
  const bool is_sound = moved.move_m.norm() < reach_m &&
                        std::isfinite(moved.turn_rad + moved.move_m2 + moved.turn_rad2);
  if (count_ == 0 || since > kLongestSilence || since < -kFresh || !is_sound) {
    next.time = broken_ = time;
    count_ = 0;
  } else {
    next = {std::max(time, next.time), next.at_m + moved.move_m * unit(next.yaw_rad),
            wrap_angle(next.yaw_rad + moved.turn_rad)};
    period_s_ = seconds(since) > period_s_ ? period_s_ * kPeriodStep
                                           : std::max(period_s_ / kPeriodStep, 0.05F);
    move_m2_ += moved.move_m2;
    turn_rad2_ += moved.turn_rad2;
  }
  if (count_ < 2 || poses_[0].time - poses_[1].time >= kPoseSpacing) {
    count_ = std::min(count_ + 1, poses_.size());
    std::copy_backward(poses_.begin(), poses_.end() - 1, poses_.end());
  }
  poses_[0] = next;
  if (count_ > 1 && latest_.unseen_m2 > 0) place(latest_);
}

PoseBuffer::Stamped PoseBuffer::pose_at(Time time) const noexcept {
  std::size_t older = 0;
  while (older + 1 < count_ && poses_[older].time > time) ++older;
  const Stamped& from = poses_[older];
  if (older == 0 || from.time >= time) return from;
  const Stamped& to = poses_[older - 1];
  const float share = seconds(time - from.time) / seconds(to.time - from.time);
  return {time, from.at_m + (to.at_m - from.at_m) * share,
          from.yaw_rad + wrap_angle(to.yaw_rad - from.yaw_rad) * share};
}

void PoseBuffer::place(Cut& cut) const noexcept {
  const Stamped end = pose_at(cut.pose.time);
  const Stamped earlier = pose_at(end.time - kVelocitySpan);
  const float per_s = 1 / seconds(std::max(end.time - earlier.time, kPoseSpacing));
  const float unseen_s = std::max(seconds(cut.pose.time - end.time), 0.0F);
  // A pose that is overdue may have been held up, and its stamp with it.
  const float coast_s = std::min(unseen_s, period_s_);
  cut.velocity_mps = (end.at_m - earlier.at_m) * per_s;
  cut.pose.at_m = end.at_m + cut.velocity_mps * coast_s;
  cut.pose.yaw_rad = end.yaw_rad + wrap_angle(end.yaw_rad - earlier.yaw_rad) * per_s * coast_s;
  cut.unseen_m2 = square((unseen_s - coast_s) * kUnseenSpeedShare * cut.velocity_mps.norm() +
                         0.5F * kUnseenAccelMps2 * square(unseen_s));
}

PathStep PoseBuffer::between(const Cut& from, const Cut& to) noexcept {
  PathStep step;
  step.is_known = to.is_known;
  step.dt_s = seconds(to.pose.time - from.pose.time);
  step.move_m = (to.pose.at_m - from.pose.at_m) * unit(-from.pose.yaw_rad);
  step.turn_rad = wrap_angle(to.pose.yaw_rad - from.pose.yaw_rad);
  step.move_m2 = to.move_m2;
  step.turn_rad2 = to.turn_rad2;
  step.velocity_mps = to.velocity_mps * unit(-to.pose.yaw_rad);
  step.drift_span = step.move_m.x;
  step.unseen_m2 = to.unseen_m2;
  return step;
}

PathSteps PoseBuffer::cut(Time time, bool has_poses) noexcept {
  if (count_ == 0) return {};
  is_silent_ = time - poses_[0].time > (has_poses ? kLongestSilence : kFresh);
  Cut next;
  next.pose.time = time;
  next.move_m2 = std::exchange(move_m2_, 0.0F);
  next.turn_rad2 = std::exchange(turn_rad2_, 0.0F);
  next.is_known = !is_silent_ && latest_.pose.time >= broken_;
  place(next);
  const PathSteps steps = {between(settled_, latest_), between(latest_, next)};
  settled_ = std::exchange(latest_, next);
  for (std::size_t i = 0; i < count_; ++i) poses_[i].at_m -= next.pose.at_m;
  settled_.pose.at_m -= next.pose.at_m;
  latest_.pose.at_m = {};
  return steps;
}

Displacement WheelSteps::add(const Odometry& now) noexcept {
  const Odometry before = std::exchange(last_, now);
  Displacement moved;
  moved.move_m =
      Vec2{static_cast<float>(now.x_m - before.x_m), static_cast<float>(now.y_m - before.y_m)} *
      unit(-static_cast<float>(before.yaw_rad));
  moved.turn_rad = wrap_angle(static_cast<float>(now.yaw_rad - before.yaw_rad));
  has_poses_ = moved.move_m.is_finite() && (has_poses_ || moved.move_m.norm2() > 0);
  if (!has_poses_) {
    const Duration since = now.time - before.time;
    const float half_s = since < kFresh ? 0.5F * seconds(since) : kNaNf;
    moved.turn_rad = static_cast<float>(before.yaw_rate_radps + now.yaw_rate_radps) * half_s;
    if (!has_turns()) moved.turn_rad = 0;
    moved.move_m = unit(0.5F * moved.turn_rad) *
                   (static_cast<float>(before.wheel_speed_mps + now.wheel_speed_mps) * half_s);
  }
  const float way_m = moved.move_m.norm();
  moved.move_m2 = kMoveM2PerM * way_m + kMoveM2PerRad * std::abs(moved.turn_rad);
  moved.turn_rad2 = kTurnRad2PerM * way_m + kTurnRad2PerRad * std::abs(moved.turn_rad);
  return moved;
}

}  // namespace navmend::gnss
