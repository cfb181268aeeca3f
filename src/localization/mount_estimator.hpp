#pragma once

#include <complex>
#include <optional>

#include "navmend/core/pose2.hpp"

namespace navmend::localization {

/// Learns where a scanner sits on the frame whose pose is watched, from how both move: planar
/// hand-eye calibration by least squares. It starts from the two being one.
class MountEstimator {
 public:
  /// Takes the pose and the scanner's step to it. Returns whether the mount has changed.
  bool add(const Pose2& pose, const Pose2& step);

  /// From now on the mount is only refined: a larger change is a fault of the pose.
  void settle() {
    if (!settled_) settled_ = mount_;
  }

  [[nodiscard]] const Pose2& mount() const { return mount_; }

  /// Whether the robot has moved enough to show which way the scanner faces, or that the pose
  /// does not move with it at all. An offset shows fully only in turns.
  [[nodiscard]] bool is_ready() const {
    return mount_.distance_m() > 0 ? (way_m_ >= 3 && turn_rad_ >= kPi) || scanners_way_m_ >= 15
                                   : way_m_ >= 1 || scanners_way_m_ >= 3;
  }

 private:
  bool solve();

  Pose2 mount_;
  std::optional<Pose2> settled_;
  Pose2 start_{kNaN, kNaN, kNaN};  ///< Of the stretch that is being gathered,
  Pose2 steps_;                    ///< and the scanner's motion in it.
  double scanners_way_m_ = 0;
  double way_m_ = 0;  ///< Of the stretches in which both agree, like the next.
  double turn_rad_ = 0;

  // The normal equations for the mount's place and direction, as complex numbers.
  double place_place_ = 0.05;  ///< Starts with a weak pull towards no offset.
  double facing_facing_ = 0;
  std::complex<double> place_facing_;
  std::complex<double> place_target_;
  std::complex<double> facing_target_;
};

}  // namespace navmend::localization
