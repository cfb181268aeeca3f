#include "track/watch/hole_detector.hpp"

#include <algorithm>
#include <utility>

namespace navmend::track {

// After a stall, old poses arrive in a burst with new stamps. Only its last is where the wheels
// are.
void HoleDetector::add(const PoseHistory::StampedPose& pose, bool follows_hole, double least_m) {
  if (waiting_ && !waiting_->is_over) {
    waiting_->is_over = follows_hole || pose.time - resumed_ >= period_ / 2;
    if (!waiting_->is_over) waiting_->after = pose;
    catch_up();
  }
  if (follows_hole && last_ && pose.time > last_->time) {
    waiting_ = {*last_, pose, least_m};
    resumed_ = pose.time;
  }
  last_ = pose;
}

void HoleDetector::catch_up() {
  constexpr double kSlipShare = 0.1;  // With the error of the heading that the way starts from.
  constexpr double kUnknownSlipShare = 0.25;
  constexpr double kLeverM = 0.1;  // Between the wheels' centre and the pose's, beyond the learnt.
  constexpr double kUnknownLeverM = 0.5;
  constexpr double kSkewS = 0.15;  // Between the two clocks.
  if (!waiting_ || !waiting_->is_over || wheels_.lags(waiting_->after.time)) return;
  const Hole hole = *std::exchange(waiting_, std::nullopt);
  const std::optional<Pose2> way = wheels_.way(hole.before.time, hole.after.time);
  if (!way) return;

  const bool is_calibrated = baseline_.knows_wheels();
  const double driven_m = wheels_.driven_m(hole.before.time, hole.after.time);
  const double share = (is_calibrated ? kSlipShare : kUnknownSlipShare) +
                       kSkewS / to_seconds(hole.after.time - hole.before.time);
  const double swing_m = (is_calibrated ? kLeverM : kUnknownLeverM) * std::abs(way->yaw_rad);
  const double residual = residual_m(hole, *way);
  if (residual > 2 * hole.least_m + share * driven_m + swing_m) {
    alarms_.raise_and_settle(AlarmKind::kJump, residual);
  }
}

double HoleDetector::residual_m(const Hole& hole, const Pose2& way) const {
  const Point move = hole.after.position - hole.before.position;
  const double moved_m = move.head<2>().norm();
  // The way may have bent, and come out shorter.
  if (!wheels_.knows_turns()) {
    return std::max(moved_m - wheels_.driven_m(hole.before.time, hole.after.time), 0.0);
  }
  if (!std::isfinite(hole.before.yaw_rad) || !baseline_.knows_wheels()) {
    return std::abs(moved_m - way.distance_m());
  }

  // A sensor off the axle moves by the chord of its arc.
  const Eigen::Vector3d features(way.x_m, way.y_m,
                                 Baseline::kWheelLeverM * 2 * std::sin(way.yaw_rad / 2));
  Eigen::Vector3d bias;
  baseline_.wheels.predict(features.data(), bias.data());
  const Pose2 expected = Pose2{0, 0, hole.before.yaw_rad + (way.yaw_rad + bias.z()) / 2} *
                         Pose2{way.x_m + bias.x(), way.y_m + bias.y(), 0};
  return std::hypot(move.x() - expected.x_m, move.y() - expected.y_m);
}

}  // namespace navmend::track
