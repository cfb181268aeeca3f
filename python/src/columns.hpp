#pragma once

#include <array>
#include <cstdint>
#include <variant>

#include "navmend/data/sample.hpp"
#include "navmend/io/detail/track_tables.hpp"
#include "navmend/track/detail/events.hpp"

/// What Python calls the fields of each kind of row: the names of navmend's CSV columns.
namespace navmend::python {

using Field = std::variant<Time*, std::optional<Time>*, double*, float*, int*, std::int16_t*,
                           std::int8_t*, bool*, Origin*, FixMethod*, track::AlarmKind*>;

struct Column {
  const char* name;
  Field field;
};

/// Without the beams. A scan that has no pose gets one of NaN.
inline std::array<Column, 9> columns_of(Scan& scan) {
  if (!scan.odom_from_scanner) scan.odom_from_scanner = Pose2{kNaN, kNaN, kNaN};
  return {{{"time_s", &scan.time},
           {"x_m", &scan.odom_from_scanner->x_m},
           {"y_m", &scan.odom_from_scanner->y_m},
           {"yaw_rad", &scan.odom_from_scanner->yaw_rad},
           {"upside_down", &scan.upside_down},
           {"range_min_m", &scan.range_min_m},
           {"range_max_m", &scan.range_max_m},
           {"beam_period_s", &scan.beam_period_s},
           {"scan_period_s", &scan.scan_period_s}}};
}

inline std::array<Column, 15> columns_of(Fix& fix) {
  return {{{"time_s", &fix.time},
           {"lat_deg", &fix.lat_deg},
           {"lon_deg", &fix.lon_deg},
           {"alt_m", &fix.alt_m},
           {"speed_mps", &fix.speed_mps},
           {"course_deg", &fix.course_deg},
           {"hdop", &fix.hdop},
           {"satellites", &fix.satellites},
           {"quality", &fix.quality},
           {"geoid_separation_m", &fix.geoid_separation_m},
           {"accuracy_m", &fix.accuracy_m},
           {"origin", &fix.origin},
           {"method", &fix.method},
           {"bound_m", &fix.bound_m},
           {"suspect", &fix.suspect}}};
}

inline std::array<Column, 10> columns_of(Imu& imu) {
  auto& [gyro_x, gyro_y, gyro_z] = imu.gyro_radps;
  auto& [accel_x, accel_y, accel_z] = imu.accel_mps2;
  auto& [mag_x, mag_y, mag_z] = imu.mag_ut;
  return {{{"time_s", &imu.time},
           {"gyro_x_radps", &gyro_x},
           {"gyro_y_radps", &gyro_y},
           {"gyro_z_radps", &gyro_z},
           {"accel_x_mps2", &accel_x},
           {"accel_y_mps2", &accel_y},
           {"accel_z_mps2", &accel_z},
           {"mag_x_ut", &mag_x},
           {"mag_y_ut", &mag_y},
           {"mag_z_ut", &mag_z}}};
}

inline std::array<Column, 6> columns_of(Odometry& odometry) {
  return {{{"time_s", &odometry.time},
           {"wheel_speed_mps", &odometry.wheel_speed_mps},
           {"yaw_rate_radps", &odometry.yaw_rate_radps},
           {"x_m", &odometry.x_m},
           {"y_m", &odometry.y_m},
           {"yaw_rad", &odometry.yaw_rad}}};
}

inline std::array<Column, 7> columns_of(Pose& pose) {
  return {{{"time_s", &pose.time},
           {"x_m", &pose.x_m},
           {"y_m", &pose.y_m},
           {"z_m", &pose.z_m},
           {"yaw_rad", &pose.yaw_rad},
           {"pitch_rad", &pose.pitch_rad},
           {"roll_rad", &pose.roll_rad}}};
}

inline std::array<Column, 8> columns_of(io::ForecastRow& row) {
  return {{{"time_s", &row.time},
           {"step", &row.step},
           {"x_m", &row.x_m},
           {"y_m", &row.y_m},
           {"z_m", &row.z_m},
           {"bound_m", &row.bound_m},
           {"lat_deg", &row.place.lat_deg},
           {"lon_deg", &row.place.lon_deg}}};
}

inline std::array<Column, 5> columns_of(PoseCheck& check) {
  return {{{"time_s", &check.time},
           {"map_fit", &check.map_fit},
           {"error_m", &check.error_m},
           {"least_error_m", &check.least_error_m},
           {"lost", &check.is_lost}}};
}

inline std::array<Column, 6> columns_of(track::Alarm& alarm) {
  return {{{"time_s", &alarm.time},
           {"kind", &alarm.kind},
           {"size_m", &alarm.size_m},
           {"end_s", &alarm.end},
           {"number", &alarm.number},
           {"settled", &alarm.is_settled}}};
}

}  // namespace navmend::python
