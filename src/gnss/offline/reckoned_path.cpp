#include "navmend/gnss/detail/offline/reckoned_path.hpp"

#include <algorithm>

namespace navmend::gnss {

TrackPoint::TrackPoint(const FixEpoch& epoch)
    : fix(epoch.receipt.fix),
      trusted(epoch.is_trusted()),
      jumped(epoch.receipt.status == FixStatus::kRestart),
      shifted(jumped || epoch.receipt.changes_error),
      inertial(epoch.inertial) {
  if (epoch.receipt.lacks_speed) fix.speed_mps = kNaNf;
}

std::optional<ReckonedPath> ReckonedPath::between(const FixTrack& track, std::size_t before,
                                                  std::size_t after) {
  const InertialEpoch* first = track[before].inertial.get();
  if (first == nullptr || first->reckoning.sensors() == 0 || first->reckoning.moving_s() > 0)
    return std::nullopt;

  Reckoning reckoning = first->reckoning;
  const Vec2 turn = first->east.conj();
  SensorSet throughout = reckoning.sensors();
  ReckonedPath made;
  for (std::size_t i = before; i <= after; ++i) {
    if (i > before) {
      if (track[i].inertial == nullptr) return std::nullopt;
      reckoning.advance(track[i].inertial->interval);
      throughout &= track[i].inertial->interval.sensors;
    }
    made.marks_.push_back({track[i].fix.time, reckoning.moving_s(), reckoning.fused_m() * turn,
                           (reckoning.sensed_m() - reckoning.fused_m()) * turn,
                           reckoning.velocity_mps() * turn});
  }
  // The wheels can do without the other sensors.
  constexpr SensorSet kEnough = kWheels | kTurnRate;
  if (!reckoning.is_complete() && (throughout & kEnough) != kEnough) return std::nullopt;
  made.sensors_ = throughout;
  if (made.moving_s() == 0) {
    for (Mark& mark : made.marks_) mark.moving_s = seconds(mark.time - track[before].fix.time);
  }
  return made;
}

Aid ReckonedPath::aid_to_blame(Vec2 missed_m) const {
  const bool tells_turns = (sensors_ & (kTurnRate | kCompass)) != 0;
  const bool tells_speed = (sensors_ & (kWheels | kAccelerometer)) != 0;
  const bool is_sideways =
      std::abs(cross(missed_m, chord_m())) > std::abs(dot(missed_m, chord_m()));
  if (tells_turns && (is_sideways || !tells_speed)) return turn_aid(sensors_);
  return (sensors_ & kWheels) != 0 ? Aid::kWheels : Aid::kAccelerometer;
}

float ReckonedPath::bulge_m() const {
  float most_m = 0;
  for (const Mark& mark : marks_) {
    const float share = seconds(mark.time - marks_.front().time) /
                        seconds(marks_.back().time - marks_.front().time);
    most_m = std::max(most_m, (mark.fused_m - chord_m() * share).norm2());
  }
  return std::sqrt(most_m);
}

ReckonedPath::Mark ReckonedPath::mark_at(Time time) const {
  const auto later = std::partition_point(marks_.begin() + 1, marks_.end() - 1,
                                          [&](const Mark& mark) { return mark.time < time; });
  const Mark& earlier = later[-1];
  if (later->time <= earlier.time) return earlier;
  const float share = seconds(time - earlier.time) / seconds(later->time - earlier.time);
  const auto mix = [&](auto Mark::*field) {
    return earlier.*field + ((*later).*field - earlier.*field) * share;
  };
  return {time, mix(&Mark::moving_s), mix(&Mark::fused_m), mix(&Mark::sensed_m),
          mix(&Mark::velocity_mps)};
}

ReckonedPath::Bends ReckonedPath::at(Time time, Vec2 bulge_m) const {
  const Mark now = mark_at(time);
  const Mark& first = marks_.front();
  const Mark& last = marks_.back();
  const float s = now.moving_s / moving_s();
  const auto own_bulge_m = [&](Vec2 chord_m, Vec2 from_mps, Vec2 to_mps) {
    return ((from_mps * moving_s() - chord_m) * (1 - s) - (to_mps * moving_s() - chord_m) * s) *
           (s * (1 - s));
  };
  const Vec2 cubic_m = own_bulge_m(last.fused_m, first.velocity_mps, last.velocity_mps);
  const Vec2 bend_m = now.fused_m - last.fused_m * s - cubic_m;

  const Mark& nearly = marks_[marks_.size() - 2];
  const Vec2 sensed_mps =
      (last.sensed_m - nearly.sensed_m) / std::max(last.moving_s - nearly.moving_s, 0.01F);
  const Vec2 sensed_bend_m =
      now.sensed_m - last.sensed_m * s - own_bulge_m(last.sensed_m, {}, sensed_mps);
  // What a lag of the fixes would add, per second of it.
  const Vec2 lag_mps = now.velocity_mps - first.velocity_mps * (1 - s) - last.velocity_mps * s;
  return {bend_m, {bend_m, cubic_m - bulge_m, sensed_bend_m, lag_mps, bend_m.left()}};
}

}  // namespace navmend::gnss
