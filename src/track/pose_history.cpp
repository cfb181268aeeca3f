#include "track/pose_history.hpp"

#include <algorithm>

namespace navmend::track {
namespace {

PoseHistory::StampedPose between(const PoseHistory::StampedPose& before,
                                 const PoseHistory::StampedPose& after, Time time) {
  const double share = to_seconds(after.time - time) / to_seconds(after.time - before.time);
  return {time, after.position + share * (before.position - after.position),
          after.yaw_rad + share * (before.yaw_rad - after.yaw_rad)};
}

}  // namespace

void PoseHistory::add(Time time, const Point& position, double yaw_rad) {
  constexpr int kMostPoses = 8192;
  if (!poses_.empty() && std::isfinite(newest().yaw_rad)) {
    yaw_rad = newest().yaw_rad + wrap_angle(yaw_rad - newest().yaw_rad);
  }
  if (poses_.size() >= 2 && time - poses_[poses_.size() - 2].time < 2 * span_ / kMostPoses) {
    poses_.pop_back();
  }
  poses_.push_back({time, position, yaw_rad});
  while (poses_.size() > 2 && time - poses_[1].time >= span_) poses_.pop_front();
}

void PoseHistory::remove_jump(Time time, const Point& move) {
  while (poses_.size() > 2 && poses_[poses_.size() - 2].time > time) poses_.erase(poses_.end() - 2);
  if (poses_.size() < 2) return;
  const Point offset = newest().position - move - poses_[poses_.size() - 2].position;
  std::for_each(poses_.begin(), poses_.end() - 1,
                [&](StampedPose& pose) { pose.position += offset; });
}

PoseHistory::StampedPose PoseHistory::at(Time time) const {
  if (time <= oldest().time) return oldest();
  if (time >= newest().time) return newest();
  const auto after = std::partition_point(
      poses_.begin(), poses_.end(), [time](const StampedPose& pose) { return pose.time < time; });
  return between(*(after - 1), *after, time);
}

Window PoseHistory::window(Duration period, int length) const {
  Window window{newest().time, newest().position, newest().yaw_rad, Path::Zero(length, 3),
                Eigen::VectorXd::Zero(length)};
  StampedPose later = newest();
  auto before = poses_.rbegin();
  for (; window.known < length && later.time - period >= oldest().time; ++window.known) {
    const Time time = later.time - period;
    while (before->time > time) ++before;
    const StampedPose pose = before->time == time ? *before : between(*before, *(before - 1), time);
    window.moves.row(window.known) = later.position - pose.position;
    const double turn_rad = later.yaw_rad - pose.yaw_rad;
    window.turns[window.known] = std::isfinite(turn_rad) ? turn_rad : 0;
    later = pose;
  }
  if (window.known < length && poses_.size() > 1) {
    // Over less than half a period, the poses' noise would pass for speed.
    const double periods = to_seconds(newest().time - oldest().time) / to_seconds(period);
    const Point mean = (newest().position - oldest().position) / std::max(periods, 0.5);
    window.moves.bottomRows(length - window.known).rowwise() = mean.transpose();
  }
  return window;
}

}  // namespace navmend::track
