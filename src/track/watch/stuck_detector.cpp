#include "track/watch/stuck_detector.hpp"

#include <algorithm>

namespace navmend::track {
namespace {

constexpr double kPlaceM = 0.25;      // A pose that stays within this has not left its place.
constexpr double kLeastDrivingS = 3;  // A fast robot's pose may be held between its updates.

}  // namespace

std::optional<FaultDecision> StuckDetector::judge(const PoseDelta& delta) {
  if (!stay_) stay_ = {delta.from};
  stay_->moved += delta.move;
  if (stay_->moved.norm() > kPlaceM) {
    const bool was_stuck = alarm_.has_value();
    interrupt(alarms_.now());
    return was_stuck ? std::optional(FaultDecision::fault_and_restart()) : std::nullopt;
  }
  follow_wheels(delta.time);
  if (!alarm_ && stay_->wheels.distance_m() > kLeastWayM && stay_->driving_s > kLeastDrivingS) {
    stay_->is_told = stay_->is_told || alarms_.has_open();
    if (!stay_->is_told) alarm_ = alarms_.raise(AlarmKind::kFreeze, stay_->driven_m);
  }
  return alarm_ ? std::optional(FaultDecision::fault()) : std::nullopt;
}

void StuckDetector::follow_wheels(Time until) {
  Stay& stay = *stay_;
  until = wheels_.lags(until) ? wheels_.newest() : until;
  if (until <= stay.compared) return;
  if (const std::optional<Pose2> way = wheels_.way(stay.compared, until)) {
    const Pose2 half_turn{0, 0, way->yaw_rad / 2};
    stay.wheels = stay.wheels * half_turn * Pose2{way->x_m, way->y_m} * half_turn;
    stay.driven_m += way->distance_m();
    if (stay.wheels.distance_m() > kPlaceM) stay.driving_s += to_seconds(until - stay.compared);
  }
  stay.compared = until;
}

void StuckDetector::interrupt(std::optional<Time> end) {
  if (alarm_) {
    alarm_->size_m = stay_->driven_m;
    alarms_.settle(*alarm_, end);
  }
  alarm_.reset();
  stay_.reset();
}

}  // namespace navmend::track
