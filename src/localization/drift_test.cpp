#include "localization/drift_test.hpp"

#include <Eigen/LU>
#include <utility>

namespace navmend::localization {
namespace {

constexpr double kSigmas = 2;
constexpr Duration kSpacing = std::chrono::seconds(3);
constexpr Duration kLongestMemory = std::chrono::seconds(80);

Eigen::Vector3d difference(const Pose2& a, const Pose2& b) {
  return {a.x_m - b.x_m, a.y_m - b.y_m, wrap_angle(a.yaw_rad - b.yaw_rad)};
}

}  // namespace

void Reference::predict(const Observation& seen) {
  // Successive steps are matched against the same keyframes, so most of their errors cancel. What
  // remains grows with the way and the turn.
  constexpr double kLastingShare = 0.3;
  constexpr double kVariancePerM = 1e-4;
  constexpr double kYawVariancePerM = 1e-5;
  constexpr double kYawVariancePerRad = 2e-5;
  const Pose2 next = pose * seen.step;
  Eigen::Matrix3d jacobian = Eigen::Matrix3d::Identity();
  jacobian(0, 2) = pose.y_m - next.y_m;
  jacobian(1, 2) = next.x_m - pose.x_m;
  Eigen::Matrix3d turn = Eigen::Matrix3d::Identity();
  turn.topLeftCorner<2, 2>() << std::cos(next.yaw_rad), -std::sin(next.yaw_rad),
      std::sin(next.yaw_rad), std::cos(next.yaw_rad);
  const double way_m = seen.step.distance_m();
  covariance = jacobian * covariance * jacobian.transpose() +
               kLastingShare * turn * Eigen::Matrix3d(seen.covariance.data()) * turn.transpose();
  covariance.diagonal() +=
      Eigen::Vector3d(kVariancePerM * way_m, kVariancePerM * way_m,
                      kYawVariancePerM * way_m + kYawVariancePerRad * std::abs(seen.step.yaw_rad));
  covariance(2, 2) += square(seen.slack_rad);
  slack_m += seen.slack_m;
  pose = next;
}

double Reference::score(const Pose2& other, double tolerance_m) const {
  constexpr double kToleranceRad = 0.5;  // A localizer's heading wobbles, and lags in turns.
  const Eigen::Vector3d apart = difference(other, pose);
  const Eigen::Matrix2d limit = square(tolerance_m + slack_m) * Eigen::Matrix2d::Identity() +
                                square(kSigmas) * covariance.topLeftCorner<2, 2>();
  return std::sqrt(
      std::max(apart.head<2>().dot(limit.inverse() * apart.head<2>()),
               square(apart.z()) / (square(kToleranceRad) + square(kSigmas) * covariance(2, 2))));
}

double Reference::least_error_m(double tolerance_m) const {
  const double mean = (covariance(0, 0) + covariance(1, 1)) / 2;
  const double largest = mean + std::hypot(covariance(0, 0) - mean, covariance(0, 1));
  return std::sqrt(square(tolerance_m + slack_m) + square(kSigmas) * largest);
}

DriftTest::Result DriftTest::add(const Observation& seen, double extra_tolerance_m) {
  constexpr double kAgreesM = 0.25;
  constexpr Duration kRecent = std::chrono::seconds(10);
  if (references_.empty() && !filter_) {
    update(seen);
    references_.push_back(*filter_);
    return {};
  }
  while (!references_.empty() && seen.time - references_.front().start > kLongestMemory) {
    references_.pop_front();
  }

  const double tolerance_m = tolerance_m_ + extra_tolerance_m;
  Result result;
  double highest = 0;
  const Reference* confirming = nullptr;
  for (Reference& reference : references_) {
    reference.predict(seen);
    const double apart_m = error_m(reference.pose, seen.pose);
    const Duration age = seen.time - reference.start;
    if (age >= kSpacing) result.nearest_m = std::fmin(result.nearest_m, apart_m);
    if (age >= kRecent || std::isinf(result.least_error_m)) {
      result.least_error_m = reference.least_error_m(tolerance_m);
    }
    // A pose that is back with an older reference was corrected, so later ones that differ are
    // wrong.
    if (confirming != nullptr) {
      if (apart_m > 1.5 * kAgreesM) {
        reference = {reference.start, confirming->pose, confirming->covariance,
                     confirming->slack_m};
      }
      continue;
    }
    if (apart_m < kAgreesM) confirming = &reference;
    if (const double score = reference.score(seen.pose, tolerance_m); score >= highest) {
      highest = score;
      result.error_m = apart_m;
      result.accuser = score > 1 ? &reference : nullptr;
    }
  }
  update(seen);
  if (filter_ && (references_.empty() || seen.time - references_.back().start >= kSpacing)) {
    references_.push_back(*filter_);
  }
  return result;
}

void DriftTest::update(const Observation& seen) {
  // A localizer's error changes as the robot moves, so a standing robot's poses say little anew.
  // The heading comes from the path's shape, since the pose's own wobbles between corrections.
  constexpr double kNewErrorM = 0.5;
  constexpr double kNewErrorS = 5;
  constexpr double kLeastSigmaM = 0.07;
  constexpr double kSigmaRad = 0.4;
  constexpr double kLeastGateM = 0.35;
  constexpr double kOutlyingS = 4;
  constexpr double kNoiseRate = 0.05;
  if (!filter_) {
    filter_ = {seen.time, seen.pose, Eigen::Vector3d(0.1, 0.1, 0.25).cwiseAbs2().asDiagonal()};
    outlying_ = {};
    return;
  }
  Reference& filter = *filter_;
  filter.predict(seen);
  filter.start = seen.time;
  filter.covariance.topLeftCorner<2, 2>().diagonal().array() +=
      square(std::exchange(filter.slack_m, 0));

  // A step of the pose must not pass for a bend in its path. If it lasts, the filter starts there.
  const double apart_m = difference(seen.pose, filter.pose).head<2>().norm();
  const double gate_m = filter.least_error_m(kLeastGateM + 2 * std::sqrt(innovation_m2_));
  const double outlying_s = outlying_.add(seen.time, apart_m > gate_m);
  if (outlying_s >= kOutlyingS) filter_.reset();
  if (outlying_s >= 0) return;

  // The filter follows the pose closely, so the pose's error is several times the innovation.
  const double sigma_m = std::max(kLeastSigmaM, 2 * std::sqrt(innovation_m2_));
  const Eigen::Vector3d sigma(sigma_m, sigma_m, kSigmaRad);
  const double news =
      std::clamp(seen.step.distance_m() / kNewErrorM + seen.interval_s / kNewErrorS, 1e-3, 1.0);
  innovation_m2_ += kNoiseRate * news * (square(apart_m) - innovation_m2_);
  const Eigen::Matrix3d noise = (sigma.cwiseAbs2() / news).asDiagonal();
  const Eigen::Matrix3d gain = filter.covariance * (filter.covariance + noise).inverse();
  const Eigen::Vector3d change = gain * difference(seen.pose, filter.pose);
  filter.pose = {filter.pose.x_m + change.x(), filter.pose.y_m + change.y(),
                 filter.pose.yaw_rad + change.z()};
  filter.covariance -= (gain * filter.covariance).eval();
}

void DriftTest::restart() {
  filter_.reset();
  references_.clear();
}

}  // namespace navmend::localization
