#include "localization/slip_test.hpp"

namespace navmend::localization {

SlipTest::Result SlipTest::add(const Observation& seen) {
  constexpr Duration kWindow = std::chrono::seconds(4);
  constexpr double kToleranceM = 0.35;
  constexpr double kShareOfMotion = 0.15;  // Wrong wheel sizes, and clocks that are a little apart.
  if (!seen.odometry) {
    restart();
    return {};
  }
  const Entry last = window_.empty() ? Entry{} : window_.back();
  const Entry& now = window_.emplace_back(
      Entry{seen.time, last.matched * seen.step, *seen.odometry, seen.pose,
            last.way_m + seen.step.distance_m(), last.turn_rad + std::abs(seen.step.yaw_rad),
            last.variance_m2 + seen.covariance[0] + seen.covariance[4] + seen.covariance[8] +
                square(seen.slack_m)});
  while (window_.size() > 2 && seen.time - window_[1].time >= kWindow) window_.pop_front();

  const Entry& then = window_.front();
  const Pose2 matched = then.matched.inverse() * now.matched;
  const double wheels_m = error_m(then.odometry.inverse() * now.odometry, matched);
  const double pose_m = error_m(then.pose.inverse() * now.pose, matched);
  const double limit_m = kToleranceM +
                         kShareOfMotion * (now.way_m - then.way_m + now.turn_rad - then.turn_rad) +
                         2 * std::sqrt(now.variance_m2 - then.variance_m2);
  return {wheels_m, wheels_m / limit_m, pose_m < wheels_m / 2};
}

}  // namespace navmend::localization
