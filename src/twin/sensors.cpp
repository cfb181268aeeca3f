#include "twin/sensors.hpp"

namespace navmend::twin {
namespace {

constexpr LatLon kMapOrigin{45.8, 24.15};
constexpr double kFloorAltitudeM = 415;
constexpr double kErrorMemoryS = 60;
constexpr double kWhiteNoiseShare = 0.15;
constexpr double kDopplerNoiseMps = 0.03;
constexpr double kLeastCourseSpeedMps = 0.1;  // Receivers withhold the course at rest.
constexpr double kLocalizerNoiseM = 0.002;
constexpr double kJumpM = 0.6;
constexpr double kGravityMps2 = 9.81;
constexpr double kGyroBiasRadps = 0.004;
constexpr double kGyroNoiseRadps = 0.002;
constexpr double kAccelerometerNoiseMps2 = 0.03;

}  // namespace

Odometry Odometer::read(const Motion& motion) {
  const auto slipping = [this](double value) {
    return value * random_.normal(1 + drift_, 2 * drift_);
  };
  const double speed_mps = slipping(motion.done.speed_mps);
  const double pull_radps = speed_mps * random_.normal(drift_ / 4, drift_);
  const double yaw_rate_radps = slipping(motion.done.yaw_rate_radps) + pull_radps;
  const Pose2 pose = odom_from_robot_;
  odom_from_robot_ = pose * arc(speed_mps, yaw_rate_radps, to_seconds(Drive::kTick));
  return {motion.done.time, speed_mps, yaw_rate_radps, pose.x_m, pose.y_m, pose.yaw_rad};
}

Imu read_imu(const Motion& motion, Random& random) {
  const VelocityCommand& done = motion.done;
  const std::array<double, 3> gyro_radps = {0, 0, done.yaw_rate_radps + kGyroBiasRadps};
  const std::array<double, 3> accel_mps2 = {motion.acceleration_mps2,
                                            done.speed_mps * done.yaw_rate_radps, kGravityMps2};
  Imu imu;
  imu.time = done.time;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    imu.gyro_radps[axis] = static_cast<float>(random.normal(gyro_radps[axis], kGyroNoiseRadps));
    imu.accel_mps2[axis] =
        static_cast<float>(random.normal(accel_mps2[axis], kAccelerometerNoiseMps2));
  }
  return imu;
}

Pose Localizer::read(const Motion& motion) {
  if (motion.done.time >= next_jump_) {
    next_jump_ += period_;
    const Pose2 aside = Pose2{0, 0, random_.uniform(-kPi, kPi)} * Pose2{kJumpM};
    offset_ = offset_.distance_m() > 0 ? Pose2{} : aside;
  }
  const Pose2& truth = motion.map_from_robot;
  return {motion.done.time, random_.normal(truth.x_m + offset_.x_m, kLocalizerNoiseM),
          random_.normal(truth.y_m + offset_.y_m, kLocalizerNoiseM), kNaN, truth.yaw_rad};
}

Receiver::Receiver(const ReceiverOptions& options, Time start, Random random)
    : options_(options), random_(random), frame_(kMapOrigin) {
  for (double& error_m : error_m_) error_m = random_.normal(0, options.noise_m);
  plan_outage(start);
}

void Receiver::plan_outage(Time after) {
  outage_start_ = after + from_seconds(options_.outage_every_s * random_.uniform(0.5, 1.5));
  outage_end_ = outage_start_ + from_seconds(options_.outage_s * random_.uniform(0.5, 1.5));
}

std::optional<Fix> Receiver::read(Time time, const Motion& motion) {
  const double kept = std::exp(-1 / (options_.rate_hz * kErrorMemoryS));
  std::array<double, 3> off_m{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    error_m_[axis] =
        random_.normal(kept * error_m_[axis], options_.noise_m * std::sqrt(1 - kept * kept));
    off_m[axis] = random_.normal(error_m_[axis], kWhiteNoiseShare * options_.noise_m);
  }
  if (time >= outage_end_) plan_outage(time);
  if (time >= outage_start_) return std::nullopt;

  const Pose2& pose = motion.map_from_robot;
  const LatLon place = frame_.to_global({pose.x_m + off_m[0], pose.y_m + off_m[1]});
  const double speed_mps = motion.done.speed_mps;
  const double east_mps = random_.normal(speed_mps * std::cos(pose.yaw_rad), kDopplerNoiseMps);
  const double north_mps = random_.normal(speed_mps * std::sin(pose.yaw_rad), kDopplerNoiseMps);
  Fix fix;
  fix.time = time;
  fix.lat_deg = place.lat_deg;
  fix.lon_deg = place.lon_deg;
  fix.alt_m = kFloorAltitudeM + off_m[2];
  fix.speed_mps = static_cast<float>(std::hypot(east_mps, north_mps));
  if (fix.speed_mps > kLeastCourseSpeedMps) {
    fix.course_deg = static_cast<float>(180 + degrees(std::atan2(-east_mps, -north_mps)));
  }
  fix.accuracy_m = static_cast<float>(options_.noise_m);
  fix.hdop = 0.9F;
  fix.satellites = 12;
  fix.quality = 1;
  fix.origin = Origin::kMeasured;
  return fix;
}

}  // namespace navmend::twin
