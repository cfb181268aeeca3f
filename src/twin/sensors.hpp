#pragma once

#include <array>
#include <optional>

#include "navmend/core/detail/local_frame.hpp"
#include "navmend/core/fix.hpp"
#include "twin/drive.hpp"

namespace navmend::twin {

/// Wheel encoders with a scale error, a pull to one side, and slip.
class Odometer {
 public:
  Odometer(const Pose2& start, double drift, Random random)
      : odom_from_robot_(start), drift_(drift), random_(random) {}

  /// Call once for each tick of the drive.
  Odometry read(const Motion& motion);

 private:
  Pose2 odom_from_robot_;
  double drift_;
  Random random_;
};

/// A level gyro and accelerometer, with noise, and a bias in the gyro.
Imu read_imu(const Motion& motion, Random& random);

/// A localizer that follows the true pose closely, but now and then jumps aside and stays there.
class Localizer {
 public:
  Localizer(double jump_every_s, Time start, Random random)
      : period_(from_seconds(jump_every_s)), next_jump_(start + period_), random_(random) {}

  Pose read(const Motion& motion);

 private:
  Duration period_;
  Time next_jump_;
  Random random_;
  Pose2 offset_;
};

/// A GNSS receiver whose error wanders slowly, and which falls silent now and then.
class Receiver {
 public:
  Receiver(const ReceiverOptions& options, Time start, Random random);

  /// Call once for each epoch. Empty in an outage.
  std::optional<Fix> read(Time time, const Motion& motion);

 private:
  void plan_outage(Time after);

  ReceiverOptions options_;
  Random random_;
  LocalFrame frame_;
  std::array<double, 3> error_m_{};
  Time outage_start_;
  Time outage_end_;
};

}  // namespace navmend::twin
