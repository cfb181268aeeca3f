#include "localization/mount_estimator.hpp"

namespace navmend::localization {
namespace {

constexpr double kLongestLeverM = 2;

}  // namespace

bool MountEstimator::add(const Pose2& pose, const Pose2& step) {
  constexpr double kStretchM = 0.3;
  constexpr double kStretchRad = 0.3;
  constexpr double kEnoughWayM = 30;
  constexpr double kEnoughTurnRad = 4 * kPi;
  if (way_m_ > kEnoughWayM && turn_rad_ > kEnoughTurnRad) return false;
  steps_ = steps_ * step;
  scanners_way_m_ += step.distance_m();
  if (start_.is_finite() && steps_.distance_m() < kStretchM &&
      std::abs(steps_.yaw_rad) < kStretchRad) {
    return false;
  }
  const Pose2 own = start_.inverse() * pose;
  const Pose2 scanners = steps_;
  start_ = pose;
  steps_ = {};
  // Once the scanner's direction is known, a pose that heads elsewhere is wrong.
  constexpr double kSettlingWayM = 2;
  constexpr double kStrayM = 0.15;
  const double stray_m = ((own * mount_).inverse() * mount_ * scanners).distance_m();
  if (way_m_ > kSettlingWayM && stray_m > kStrayM + kLongestLeverM / 2 * std::abs(own.yaw_rad)) {
    return false;
  }
  // A stretch with a correction or a fault in it is no motion of one rigid body.
  if (!(std::abs(wrap_angle(own.yaw_rad - scanners.yaw_rad)) < 0.15 &&
        std::abs(own.distance_m() - scanners.distance_m()) <
            0.1 + kLongestLeverM * std::abs(own.yaw_rad))) {
    return false;
  }

  // own * mount = mount * scanners, so (1 - turn) place + scanners' way * facing = own way.
  const std::complex<double> by_place = 1.0 - std::polar(1.0, scanners.yaw_rad);
  const std::complex<double> by_facing(scanners.x_m, scanners.y_m);
  const std::complex<double> target(own.x_m, own.y_m);
  place_place_ += std::norm(by_place);
  facing_facing_ += std::norm(by_facing);
  place_facing_ += std::conj(by_place) * by_facing;
  place_target_ += std::conj(by_place) * target;
  facing_target_ += std::conj(by_facing) * target;
  way_m_ += own.distance_m();
  turn_rad_ += std::abs(own.yaw_rad);
  return way_m_ >= 1 && solve();
}

bool MountEstimator::solve() {
  // Less than this is within what a sound localizer's own wobble gives.
  constexpr double kNotableM = 0.15;
  constexpr double kNotableRad = 0.15;
  constexpr double kNoiseM = 0.15;  // Three sigma of one stretch.
  const double determinant = place_place_ * facing_facing_ - std::norm(place_facing_);
  if (!(determinant > 0)) return false;
  const double yaw_rad =
      std::arg(place_place_ * facing_target_ - std::conj(place_facing_) * place_target_);
  const std::complex<double> place =
      (place_target_ - place_facing_ * std::polar(1.0, yaw_rad)) / place_place_;
  const Pose2 found{place.real(), place.imag(), yaw_rad};
  const bool has_offset = found.distance_m() > kNotableM + kNoiseM / std::sqrt(place_place_) ||
                          std::abs(yaw_rad) > kNotableRad + kNoiseM / std::sqrt(facing_facing_);
  const Pose2 mount = has_offset || mount_.distance_m() > 0 ? found : Pose2{};
  if (settled_) {
    const Pose2 since = settled_->inverse() * mount;
    if (std::abs(since.yaw_rad) > 2 * kNotableRad || since.distance_m() > kLongestLeverM / 2)
      return false;
  }
  const Pose2 change = mount_.inverse() * mount;
  if (change.distance_m() < kNotableM / 3 && std::abs(change.yaw_rad) < kNotableRad / 3)
    return false;
  mount_ = mount;
  return true;
}

}  // namespace navmend::localization
