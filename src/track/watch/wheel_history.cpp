#include "track/watch/wheel_history.hpp"

#include <utility>

namespace navmend::track {
namespace {

Pose2 pose_of(const Odometry& wheels) { return {wheels.x_m, wheels.y_m, wheels.yaw_rad}; }

/// Over a longer hole in the poses, slip could hide any jump.
constexpr Duration kLongestHole = std::chrono::seconds(30);

/// Odometry whose node was restarted counts from zero again.
bool may_be_reset(const Pose2& before, const Pose2& after) {
  return after.distance_m() < (before.inverse() * after).distance_m();
}

}  // namespace

WheelHistory::WheelHistory(Duration period)
    : period_(period),
      longest_gap_(std::max<Duration>(std::chrono::seconds(1), 2 * period)),
      history_(kLongestHole + 5 * longest_gap_) {}

void WheelHistory::add(const Odometry& wheels) {
  constexpr double kFastestMps = 200;  // Beyond it, the odometry was reset.
  const bool has_pose = pose_of(wheels).is_finite();
  if (!has_pose && !std::isfinite(wheels.wheel_speed_mps)) return;
  const double gap_s = to_seconds(wheels.time) - to_seconds(last_.time);
  const bool resumes = std::abs(gap_s) > to_seconds(longest_gap_);
  if (resumes) {
    const bool knows_way = gap_s > 0 && gap_s < to_seconds(kLongestHole) && has_pose &&
                           pose_of(last_).is_finite() && pose_of(last_).distance_m() > 0 &&
                           !may_be_reset(pose_of(last_), pose_of(wheels));
    if (!knows_way) history_.clear();
    paused_ = knows_way ? last_.time : wheels.time;
    resumed_ = wheels.time;
  }
  if (!history_.empty() && wheels.time <= last_.time) return;
  const Odometry before = std::exchange(last_, wheels);
  if (history_.empty()) return history_.add(wheels.time, Point::Zero(), 0);

  // A speed is the mean over the interval that ends at its stamp.
  const double interval_s = to_seconds(wheels.time - before.time);
  Pose2 step = pose_of(before).inverse() * pose_of(wheels);
  const bool poses_stand = !(step.distance_m() > 0 || std::abs(step.yaw_rad) > 0);
  knows_turns_ = step.is_finite() || std::isfinite(wheels.yaw_rate_radps);
  if (!step.is_finite() || (poses_stand && !resumes && std::isfinite(wheels.wheel_speed_mps))) {
    const double way_m = wheels.wheel_speed_mps * interval_s;
    const double turn_rad =
        std::isfinite(wheels.yaw_rate_radps) ? wheels.yaw_rate_radps * interval_s : 0;
    step = {way_m * std::cos(turn_rad / 2), way_m * std::sin(turn_rad / 2), wrap_angle(turn_rad)};
  }
  speed_mps_ = step.distance_m() / interval_s;
  if (!(speed_mps_ < kFastestMps)) return history_.clear();
  reckoning_ = {reckoning_.pose * step, reckoning_.driven_m + step.distance_m(),
                reckoning_.duration_s + interval_s};
  const PoseHistory::StampedPose& from = history_.newest();
  const Pose2 to = Pose2{from.position.x(), from.position.y(), from.yaw_rad} * step;
  history_.add(wheels.time, {to.x_m, to.y_m, from.position.z() + step.distance_m()}, to.yaw_rad);
}

bool WheelHistory::covers(Time time) const {
  return !history_.empty() && time >= history_.oldest().time && time <= history_.newest().time &&
         (time < paused_ + period_ || time > resumed_ - period_);
}

std::optional<Pose2> WheelHistory::way(Time from, Time to) const {
  if (!covers(from) || !covers(to)) return std::nullopt;
  const PoseHistory::StampedPose start = history_.at(from);
  const PoseHistory::StampedPose end = history_.at(to);
  const Point move = end.position - start.position;
  Pose2 way = Pose2{0, 0, -(start.yaw_rad + end.yaw_rad) / 2} * Pose2{move.x(), move.y(), 0};
  way.yaw_rad = end.yaw_rad - start.yaw_rad;
  return way;
}

double WheelHistory::speed_mps(Time time) const {
  const double age_s = std::abs(to_seconds(time) - to_seconds(last_.time));
  return history_.empty() || age_s > to_seconds(longest_gap_) ? kNaN : speed_mps_;
}

}  // namespace navmend::track
