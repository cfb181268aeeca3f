#include "rosmsg/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "navmend/rosmsg/detail/estimate_service.hpp"

namespace navmend::rosmsg::wire {
namespace {

constexpr std::int64_t kNsPerSecond = 1'000'000'000;
constexpr double kMicroteslaPerTesla = 1e6;

/// The first number of an Imu's covariance, where the sensor is absent.
constexpr double kAbsentSensor = -1;

/// A receiver's height is about half as good as its position.
constexpr double kVerticalPerHorizontalVariance = 4;
constexpr double kLostVariance = 9999;  // RTAB-Map's.

std::string bare(std::string&& frame) {
  if (!frame.empty() && frame[0] == '/') frame.erase(0, 1);
  return std::move(frame);
}

std::array<float, 3> reading_of(const msg::Vector3& vector, const std::array<double, 9>& covariance,
                                double scale = 1) {
  const double factor = covariance[0] == kAbsentSensor ? kNaN : scale;
  const auto [x, y, z] = vector.xyz;
  return {static_cast<float>(x * factor), static_cast<float>(y * factor),
          static_cast<float>(z * factor)};
}

void set_reading(const std::array<float, 3>& reading, msg::Vector3& vector,
                 std::array<double, 9>& covariance) {
  if (std::all_of(reading.begin(), reading.end(), [](float axis) { return std::isnan(axis); })) {
    covariance[0] = kAbsentSensor;
  } else {
    std::copy(reading.begin(), reading.end(), vector.xyz.begin());
  }
}

Pose pose_of(const msg::Pose& pose, Time time) {
  return to_pose({pose.position.xyz, pose.orientation.xyzw}, time);
}

/// A visual odometry that is lost sends a null pose with a huge variance.
Pose pose_of(const msg::PoseWithCovariance& message, Time time) {
  const Pose pose = pose_of(message.pose, time);
  const bool is_null =
      pose.x_m == 0 && pose.y_m == 0 && pose.z_m == 0 && !(std::abs(pose.yaw_rad) > 0);
  return is_null && message.covariance[0] >= kLostVariance ? Pose{time, kNaN, kNaN} : pose;
}

/// An unknown heading leaves the quaternion at zero, which is no rotation at all.
void set_pose(const Pose& pose, msg::Pose& message) {
  const Transform transform = to_transform(pose);
  message.position.xyz = transform.translation_m;
  if (!std::isnan(pose.yaw_rad)) message.orientation.xyzw = transform.rotation_xyzw;
}

VelocityCommand command_of(const msg::Twist& twist, Time time) {
  return {time, twist.linear.xyz[0], twist.angular.xyz[2]};
}

std::int8_t status_of(const Fix& fix, EstimatesAs estimates_as) {
  using Status = msg::NavSatStatus;
  if (fix.origin == Origin::kMissing || !fix.has_position()) return Status::kNoFix;
  if (fix.origin == Origin::kEstimated) {
    return estimates_as == EstimatesAs::kFix ? Status::kFix : Status::kNoFix;
  }
  if (fix.quality == 4 || fix.quality == 5) return Status::kGbasFix;  // RTK.
  return fix.quality == 2 ? Status::kSbasFix : Status::kFix;
}

}  // namespace

Time Unpack::time_of(const msg::Stamp& stamp) const {
  if (stamp.sec == 0 && stamp.nanosec == 0) return sample.log_time;
  const std::int64_t sec =
      ros == Ros::k1 ? std::int64_t{static_cast<std::uint32_t>(stamp.sec)} : stamp.sec;
  return time_from_ns(sec * kNsPerSecond + stamp.nanosec);
}

Time Unpack::open(msg::Header& header) const {
  sample.frame = bare(std::move(header.frame_id));
  if (ros == Ros::k1) sample.envelope.sequence = header.seq;
  return time_of(header.stamp);
}

msg::Stamp Pack::stamp_of(Time time) const {
  const std::int64_t sec = to_ns(time) / kNsPerSecond;
  if (to_ns(time) < 0 || sec > (ros == Ros::k1 ? std::int64_t{UINT32_MAX} : INT32_MAX)) {
    throw std::range_error(fmt::format("a ROS stamp cannot hold {:.3f} s", to_seconds(time)));
  }
  return {
      {}, static_cast<std::int32_t>(sec), static_cast<std::uint32_t>(to_ns(time) % kNsPerSecond)};
}

msg::Header Pack::header(std::string_view usual_frame) const {
  return {{},
          sample.envelope.sequence,
          stamp_of(sample.time()),
          sample.frame.empty() ? std::string(usual_frame) : sample.frame};
}

// angle_max is left aside: drivers disagree on it, and the ranges know their own number.
void Unpack::operator()(msg::LaserScan& message) const {
  Scan& scan = sample.value.emplace<Scan>();
  scan.time = open(message.header);
  scan.first_angle_rad = message.angle_min;
  scan.angle_step_rad = message.angle_increment;
  scan.beam_period_s = message.time_increment;
  scan.scan_period_s = message.scan_time;
  scan.range_min_m = message.range_min;
  scan.range_max_m = message.range_max;
  scan.ranges_m = std::move(message.ranges);
  scan.intensities = std::move(message.intensities);
}

void Pack::operator()(msg::LaserScan& message) const {
  const Scan& scan = std::get<Scan>(sample.value);
  message.header = header("laser");
  message.angle_min = static_cast<float>(scan.first_angle_rad);
  message.angle_max =
      static_cast<float>(scan.fan().angle_rad(std::max<std::size_t>(scan.size(), 1) - 1));
  message.angle_increment = static_cast<float>(scan.angle_step_rad);
  message.time_increment = scan.beam_period_s;
  message.scan_time = scan.scan_period_s;
  message.range_min = scan.range_min_m;
  message.range_max = scan.range_max_m;
  message.ranges = scan.ranges_m;
  message.intensities = scan.intensities;
}

void Unpack::operator()(msg::NavSatFix& message) const {
  Fix& fix = sample.value.emplace<Fix>();
  fix.time = open(message.header);
  const msg::NavSatStatus& status = message.status;
  const std::optional<FixMethod> method = estimate_service::method_in(status.service);
  const bool is_on_earth = std::abs(message.latitude) <= 90 && std::abs(message.longitude) <= 360;
  const bool is_unset = message.latitude == 0 && message.longitude == 0;
  if (!is_on_earth || (!method && (is_unset || status.status == msg::NavSatStatus::kNoFix))) {
    fix.quality = 0;
    return;
  }
  fix.lat_deg = message.latitude;
  fix.lon_deg = std::remainder(message.longitude, 360);
  fix.alt_m = message.altitude;

  const double variance_m2 = (message.position_covariance[0] + message.position_covariance[4]) / 2;
  const bool is_known =
      message.position_covariance_type != msg::NavSatFix::kUnknown && variance_m2 > 0;
  const float sigma_m = is_known ? static_cast<float>(std::sqrt(variance_m2)) : kNaNf;
  if (method) {
    fix.origin = Origin::kEstimated;
    fix.method = *method;
    fix.bound_m = sigma_m * kSigmasPerBound;
  } else {
    fix.origin = Origin::kMeasured;
    fix.quality = status.status > msg::NavSatStatus::kFix ? 2 : 1;  // GBAS need not mean RTK.
    fix.accuracy_m = sigma_m;
  }
}

void Pack::operator()(msg::NavSatFix& message) const {
  const Fix& fix = std::get<Fix>(sample.value);
  const bool is_estimate = fix.origin == Origin::kEstimated;
  message.header = header("gps");
  message.status.status = status_of(fix, estimates_as);
  message.status.service = is_estimate ? estimate_service::of(fix.method) : msg::NavSatStatus::kGps;
  message.latitude = fix.lat_deg;
  message.longitude = fix.lon_deg;
  message.altitude = fix.alt_m + (std::isnan(fix.geoid_separation_m) ? 0 : fix.geoid_separation_m);

  const double sigma_m = is_estimate ? fix.bound_m / kSigmasPerBound : fix.accuracy_m;
  if (sigma_m > 0 && fix.has_position()) {
    message.position_covariance[0] = message.position_covariance[4] = square(sigma_m);
    message.position_covariance[8] = kVerticalPerHorizontalVariance * square(sigma_m);
    message.position_covariance_type = msg::NavSatFix::kApproximated;
  }
}

void Unpack::operator()(msg::Imu& message) const {
  sample.value =
      Imu{open(message.header),
          reading_of(message.angular_velocity, message.angular_velocity_covariance),
          reading_of(message.linear_acceleration, message.linear_acceleration_covariance)};
}

void Pack::operator()(msg::Imu& message) const {
  const Imu& imu = std::get<Imu>(sample.value);
  message.header = header("imu_link");
  message.orientation_covariance[0] = kAbsentSensor;
  set_reading(imu.gyro_radps, message.angular_velocity, message.angular_velocity_covariance);
  set_reading(imu.accel_mps2, message.linear_acceleration, message.linear_acceleration_covariance);
}

void Unpack::operator()(msg::MagneticField& message) const {
  Imu& imu = sample.value.emplace<Imu>();
  imu.time = open(message.header);
  imu.mag_ut = reading_of(message.magnetic_field, {}, kMicroteslaPerTesla);
}

void Pack::operator()(msg::MagneticField& message) const {
  message.header = header("imu_link");
  const auto [x_ut, y_ut, z_ut] = std::get<Imu>(sample.value).mag_ut;
  message.magnetic_field.xyz = {x_ut / kMicroteslaPerTesla, y_ut / kMicroteslaPerTesla,
                                z_ut / kMicroteslaPerTesla};
}

void Unpack::operator()(msg::Odometry& message) const {
  const Pose pose = pose_of(message.pose, open(message.header));
  VelocityCommand speeds = command_of(message.twist.twist, pose.time);
  if (std::isnan(pose.x_m) && message.twist.covariance[0] >= kLostVariance)
    speeds = {pose.time, kNaN, kNaN};
  sample.value = Odometry{pose.time, speeds.speed_mps, speeds.yaw_rate_radps,
                          pose.x_m,  pose.y_m,         pose.yaw_rad};
  sample.child_frame = bare(std::move(message.child_frame_id));
}

void Pack::operator()(msg::Odometry& message) const {
  const auto& odometry = std::get<Odometry>(sample.value);
  message.header = header("odom");
  message.child_frame_id = sample.child_frame.empty() ? "base_link" : sample.child_frame;
  set_pose({odometry.time, odometry.x_m, odometry.y_m, 0, odometry.yaw_rad}, message.pose.pose);
  message.twist.twist.linear.xyz[0] = odometry.wheel_speed_mps;
  message.twist.twist.angular.xyz[2] = odometry.yaw_rate_radps;
}

void Unpack::operator()(msg::PoseStamped& message) const {
  sample.value = pose_of(message.pose, open(message.header));
}

void Pack::operator()(msg::PoseStamped& message) const {
  message.header = header("map");
  set_pose(std::get<Pose>(sample.value), message.pose);
}

void Unpack::operator()(msg::PoseWithCovarianceStamped& message) const {
  sample.value = pose_of(message.pose, open(message.header));
}

void Pack::operator()(msg::PoseWithCovarianceStamped& message) const {
  message.header = header("map");
  set_pose(std::get<Pose>(sample.value), message.pose.pose);
}

void Unpack::operator()(msg::TfMessage& message) const {
  std::vector<TfLink>& links = sample.value.emplace<TfLinks>().links;
  links.reserve(message.transforms.size());
  for (msg::TransformStamped& link : message.transforms) {
    links.push_back({time_of(link.header.stamp),
                     bare(std::move(link.header.frame_id)),
                     bare(std::move(link.child_frame_id)),
                     {link.transform.translation.xyz, link.transform.rotation.xyzw}});
  }
}

void Pack::operator()(msg::TfMessage& message) const {
  for (const TfLink& link : std::get<TfLinks>(sample.value).links) {
    msg::TransformStamped& packed = message.transforms.emplace_back();
    packed.header.stamp = stamp_of(link.time);
    packed.header.frame_id = link.parent;
    packed.child_frame_id = link.child;
    packed.transform.translation.xyz = link.parent_from_child.translation_m;
    packed.transform.rotation.xyzw = link.parent_from_child.rotation_xyzw;
  }
}

void Unpack::operator()(msg::Twist& message) const {
  sample.value = command_of(message, sample.log_time);
}

void Pack::operator()(msg::Twist& message) const {
  const auto& command = std::get<VelocityCommand>(sample.value);
  message.linear.xyz[0] = command.speed_mps;
  message.angular.xyz[2] = command.yaw_rate_radps;
}

void Unpack::operator()(msg::TwistStamped& message) const {
  sample.value = command_of(message.twist, open(message.header));
}

void Pack::operator()(msg::TwistStamped& message) const {
  message.header = header("base_link");
  (*this)(message.twist);
}

}  // namespace navmend::rosmsg::wire
