#include "track/trail.hpp"

#include <algorithm>

namespace navmend::track {
namespace {

Trail::Spot between(const Trail::Spot& before, const Trail::Spot& after, Time time) {
  const double share = to_seconds(after.time - time) / to_seconds(after.time - before.time);
  return {time, after.position + share * (before.position - after.position),
          after.yaw_rad + share * (before.yaw_rad - after.yaw_rad)};
}

}  // namespace

void Trail::add(Time time, const Point& position, double yaw_rad) {
  constexpr int kMostSpots = 8192;
  if (!spots_.empty() && std::isfinite(newest().yaw_rad)) {
    yaw_rad = newest().yaw_rad + wrap_angle(yaw_rad - newest().yaw_rad);
  }
  if (spots_.size() >= 2 && time - spots_[spots_.size() - 2].time < 2 * span_ / kMostSpots) {
    spots_.pop_back();
  }
  spots_.push_back({time, position, yaw_rad});
  while (spots_.size() > 2 && time - spots_[1].time >= span_) spots_.pop_front();
}

void Trail::mend(Time time, const Point& move) {
  while (spots_.size() > 2 && spots_[spots_.size() - 2].time > time) spots_.erase(spots_.end() - 2);
  if (spots_.size() < 2) return;
  const Point offset = newest().position - move - spots_[spots_.size() - 2].position;
  std::for_each(spots_.begin(), spots_.end() - 1, [&](Spot& spot) { spot.position += offset; });
}

Trail::Spot Trail::at(Time time) const {
  if (time <= oldest().time) return oldest();
  if (time >= newest().time) return newest();
  const auto after = std::partition_point(spots_.begin(), spots_.end(),
                                          [time](const Spot& spot) { return spot.time < time; });
  return between(*(after - 1), *after, time);
}

Window Trail::window(Duration period, int length) const {
  Window window{newest().time, newest().position, newest().yaw_rad, Path::Zero(length, 3),
                Eigen::VectorXd::Zero(length)};
  Spot later = newest();
  auto before = spots_.rbegin();
  for (; window.known < length && later.time - period >= oldest().time; ++window.known) {
    const Time time = later.time - period;
    while (before->time > time) ++before;
    const Spot spot = before->time == time ? *before : between(*before, *(before - 1), time);
    window.moves.row(window.known) = later.position - spot.position;
    const double turn_rad = later.yaw_rad - spot.yaw_rad;
    window.turns[window.known] = std::isfinite(turn_rad) ? turn_rad : 0;
    later = spot;
  }
  if (window.known < length && spots_.size() > 1) {
    // Over less than half a period, the poses' noise would pass for speed.
    const double periods = to_seconds(newest().time - oldest().time) / to_seconds(period);
    const Point mean = (newest().position - oldest().position) / std::max(periods, 0.5);
    window.moves.bottomRows(length - window.known).rowwise() = mean.transpose();
  }
  return window;
}

}  // namespace navmend::track
