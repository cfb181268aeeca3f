// Readings of an IMU, of wheel odometry and of a localizer, in the units that their names give. NaN
// is a value that was not measured.
#pragma once

#include <array>

#include "navmend/core/detail/numbers.hpp"
#include "navmend/core/time.hpp"

namespace navmend {

/// Inertial and magnetic readings in the sensor's own axes, mounted any way up. A sensor that is
/// absent, or was not read at this time, is NaN.
struct Imu {
  Time time;
  std::array<float, 3> gyro_radps = {kNaNf, kNaNf, kNaNf};
  std::array<float, 3> accel_mps2 = {kNaNf, kNaNf, kNaNf};  ///< +g upwards at rest.
  std::array<float, 3> mag_ut = {kNaNf, kNaNf, kNaNf};
};

/// Wheel odometry: the robot's speeds, and its drifting pose. Either may be NaN.
struct Odometry {
  Time time;
  double wheel_speed_mps = kNaN;  ///< Negative in reverse.
  double yaw_rate_radps = kNaN;
  double x_m = kNaN;
  double y_m = kNaN;
  double yaw_rad = kNaN;
};

/// A pose in a fixed frame. A planar one has NaN for z, roll and pitch; a bare position, for yaw
/// too. The rotation is about z by yaw, then about the new y by pitch, then the new x by roll.
struct Pose {
  Time time;
  double x_m = 0;
  double y_m = 0;
  double z_m = kNaN;
  double yaw_rad = kNaN;
  double pitch_rad = kNaN;
  double roll_rad = kNaN;
};

/// What a differential-drive robot was told to do, until the next command.
struct VelocityCommand {
  Time time;
  double speed_mps = 0;
  double yaw_rate_radps = 0;
};

}  // namespace navmend
