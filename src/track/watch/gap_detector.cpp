#include "track/watch/gap_detector.hpp"

#include <algorithm>
#include <utility>

namespace navmend::track {
namespace {

constexpr double kSkewS = 0.15;   // Between two clocks, or a pose and its stamp.
constexpr int kLeastSamples = 5;  // Of the speed, and of the residuals against the wheels.

}  // namespace

// After a stall, old poses arrive in a burst with new stamps. Only its last is where the wheels
// are.
void GapDetector::add(const PoseHistory::StampedPose& pose, bool follows_hole, double least_m) {
  constexpr Duration kLongestBurst = std::chrono::milliseconds(100);
  constexpr Duration kLeastGap = std::chrono::milliseconds(150);
  const bool opens =
      last_ && pose.time > last_->time && (follows_hole || pose.time - last_->time > kLeastGap);
  if (waiting_) {
    waiting_->is_over = waiting_->is_over || follows_hole || pose.time >= burst_end_;
    if (!waiting_->is_over) waiting_->after = pose;
    judge(/*may_wait=*/!opens);
  }
  if (opens) {
    waiting_ = {*last_, pose, least_m, follows_hole, alarms_.raised()};
    burst_end_ = pose.time + std::min(period_ / 2, kLongestBurst);
  }
  last_ = pose;
}

void GapDetector::learn(const PoseDelta& delta) {
  epochs_ = std::min(epochs_ + 1, kLeastSamples);
  velocity_mps_ += (delta.stride() / to_seconds(period_) - velocity_mps_) / epochs_;
  top_speed_mps_ = std::max(top_speed_mps_, velocity_mps_.norm());
}

void GapDetector::catch_up() {
  if (!waiting_) return;
  waiting_->is_over = waiting_->is_over || wheels_.way(waiting_->after.time, burst_end_);
  judge(/*may_wait=*/true);
}

void GapDetector::finish() {
  if (waiting_) judge(/*may_wait=*/false);
}

void GapDetector::judge(bool may_wait) {
  if (may_wait && !waiting_->is_over) return;
  const Gap gap = *waiting_;
  const std::optional<Pose2> way = wheels_.way(gap.before.time, gap.after.time);
  const std::optional<double> size_m = way ? jump_by_wheels(gap, *way) : jump_by_speed(gap);
  if (may_wait && !size_m && wheels_.lags(gap.after.time)) return;
  waiting_.reset();

  // The forecast may have shown it too, and one wild pose is one jump.
  const bool follows_jump = std::exchange(last_was_jump_, size_m.has_value());
  const bool is_told = alarms_.raised() > gap.alarms_before || alarms_.has_open() || follows_jump;
  if (!size_m || (is_told && !gap.is_hole)) return;
  alarms_.raise_and_settle(AlarmKind::kJump, *size_m);
  has_found_jump_ = !gap.is_hole;
}

double GapDetector::least_jump_m() const {
  constexpr double kGrossM = 0.5;  // More than a localizer's usual correction.
  constexpr double kResiduals = 8;
  if (comparisons_ < kLeastSamples) return kNaN;
  return std::max({kGrossM, options_.min_jump_m, kResiduals * usual_residual_m_,
                   2.0 * residuals_m_.quantile(0.98F)});
}

std::optional<double> GapDetector::jump_by_wheels(const Gap& gap, const Pose2& way) {
  constexpr double kSlipShare = 0.1;  // With the error of the heading that the way starts from.
  constexpr double kUnknownSlipShare = 0.25;
  constexpr double kLeverM = 0.1;  // Between the wheels' centre and the pose's, beyond the learnt.
  constexpr double kUnknownLeverM = 0.5;
  constexpr int kMemory = 50;
  const bool is_calibrated = baseline_.knows_wheels();
  const double driven_m = wheels_.driven_m(gap.before.time, gap.after.time);
  const double share = (is_calibrated ? kSlipShare : kUnknownSlipShare) + kSkewS / gap.duration_s();
  const double swing_m = (is_calibrated ? kLeverM : kUnknownLeverM) * std::abs(way.yaw_rad);
  const double least_m = gap.is_hole ? 2 * std::fmin(gap.least_m, least_jump_m()) : least_jump_m();
  const double limit_m = least_m + share * driven_m + swing_m;
  const double residual = residual_m(gap, way);
  if (!gap.is_hole && !gap.move().isZero(0)) {
    residuals_m_.observe(static_cast<float>(std::fmin(residual, limit_m)));
    comparisons_ = std::min(comparisons_ + 1, kMemory);
    usual_residual_m_ += (std::fmin(residual, limit_m) - usual_residual_m_) / comparisons_;
  }
  return residual > limit_m ? std::optional(residual) : std::nullopt;
}

std::optional<double> GapDetector::jump_by_speed(const Gap& gap) const {
  constexpr double kBriefS = 10;  // In which a robot goes not much faster than it ever has.
  constexpr double kReserveMps = 5;
  if (!gap.is_hole || epochs_ < kLeastSamples) return std::nullopt;
  const double duration_s = gap.duration_s() + kSkewS;
  double most_mps = velocity_mps_.norm() + options_.max_braking_mps2 * duration_s / 2;
  if (duration_s < kBriefS && baseline_.moving_epochs > Baseline::kWarmUpEpochs / 10) {
    most_mps = std::min(most_mps, 2 * top_speed_mps_ + kReserveMps);
  }
  if (gap.move().norm() < most_mps * duration_s + gap.least_m) return std::nullopt;
  return (gap.move() - velocity_mps_ * gap.duration_s()).head<2>().norm();
}

double GapDetector::residual_m(const Gap& gap, const Pose2& way) const {
  const Point move = gap.move();
  const double moved_m = move.head<2>().norm();
  // The way may have bent, and come out shorter.
  if (!wheels_.knows_turns()) {
    return std::max(moved_m - wheels_.driven_m(gap.before.time, gap.after.time), 0.0);
  }
  if (!std::isfinite(gap.before.yaw_rad) || !baseline_.knows_wheels()) {
    return std::abs(moved_m - way.distance_m());
  }

  // A sensor off the axle moves by the chord of its arc.
  const Eigen::Vector3d features(way.x_m, way.y_m,
                                 Baseline::kWheelLeverM * 2 * std::sin(way.yaw_rad / 2));
  Eigen::Vector3d bias;
  baseline_.wheels.predict(features.data(), bias.data());
  const Pose2 expected = Pose2{0, 0, gap.before.yaw_rad + (way.yaw_rad + bias.z()) / 2} *
                         Pose2{way.x_m + bias.x(), way.y_m + bias.y(), 0};
  return std::hypot(move.x() - expected.x_m, move.y() - expected.y_m);
}

}  // namespace navmend::track
