#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <variant>
#include <vector>

#include "navmend/core/detail/local_frame.hpp"
#include "navmend/core/fix.hpp"
#include "navmend/core/motion.hpp"

namespace navmend::test {

/// A made-up drive, and what a receiver, an IMU and the wheels report of it.
struct Drive {
  using Reading = std::variant<Fix, Imu, Odometry>;
  static constexpr double kStartS = 1.7e9;

  LatLon start = {48, 11};
  double first_heading_rad = 0.5;
  double duration_s = 300;
  double tick_s = 0.02;
  std::function<double(double)> speed_mps = [](double) { return 10; };
  std::function<double(double)> turn_radps = [](double) { return 0; };

  double period_s = 1;
  double noise_m = 0.1;
  bool has_doppler = true;
  std::function<bool(double)> is_lost = [](double) { return false; };

  bool has_gyro = false;
  bool has_accelerometer = false;
  bool has_compass = false;
  bool has_wheels = false;
  double gyro_bias_radps = 0.05;
  double wheel_scale = 1.08;
  double sensor_clock_s = 0;  ///< Added to the sensors' stamps.

  std::vector<Reading> readings;  ///< In order of time, after record().
  std::vector<Fix> truth;         ///< At every epoch.

  /// Speeds and turns that no past foretells.
  void wind() {
    speed_mps = [](double t) { return 9 + 3 * std::sin(t / 5.1) + 2 * std::sin(t / 2.3); };
    turn_radps = [](double t) { return 0.2 * std::sin(t / 7.3) + 0.15 * std::sin(t / 2.9); };
  }

  void lose(double from_s, double to_s) {
    is_lost = [=](double t) { return t > from_s - 1e-3 && t < to_s - 1e-3; };
  }

  static Time time_at(double t) { return time_from_seconds(kStartS) + from_seconds(t); }
  static double seconds_at(Time time) { return to_seconds(time - time_at(0)); }

  Drive& record() {
    const LocalFrame frame(start);
    const auto ticks_per_epoch = std::lround(period_s / tick_s);
    EastNorth at;
    double heading_rad = first_heading_rad;
    for (long tick = 0; tick <= std::lround(duration_s / tick_s); ++tick) {
      const double t = static_cast<double>(tick) * tick_s;
      record_sensors(t, heading_rad);
      if (tick % ticks_per_epoch == 0) record_epoch(t, frame, at, heading_rad);
      const double turn_rad = turn_radps(t + tick_s / 2) * tick_s;
      const double way_m = speed_mps(t + tick_s / 2) * tick_s;
      at.east_m += way_m * std::cos(heading_rad + turn_rad / 2);
      at.north_m += way_m * std::sin(heading_rad + turn_rad / 2);
      heading_rad += turn_rad;
    }
    return *this;
  }

  [[nodiscard]] Fix& fix_at(double t) {
    return std::get<Fix>(
        *std::find_if(readings.begin(), readings.end(), [&](const Reading& reading) {
          return reading.index() == 0 &&
                 std::abs(seconds_at(std::get<Fix>(reading).time) - t) < 1e-3;
        }));
  }

  /// Moves the fixes from `from_s` up to `to_s` north.
  void displace(int from_s, int to_s, double north_m) {
    for (int t = from_s; t < to_s; ++t) fix_at(t).lat_deg += north_m / 111'200;
  }

  [[nodiscard]] const Fix& truth_for(const Fix& fix) const {
    return truth.at(std::lround(seconds_at(fix.time) / period_s));
  }

  [[nodiscard]] double error_m(const Fix& fix) const { return apart_m(truth_for(fix), fix); }

  [[nodiscard]] double worst_error_m(const std::vector<Fix>& fixes) const {
    double worst_m = fixes.empty() ? kInf : 0;
    for (const Fix& fix : fixes)
      worst_m = std::max(worst_m, fix.has_position() ? error_m(fix) : kInf);
    return worst_m;
  }

  static double apart_m(const Fix& a, const Fix& b) {
    const EastNorth offset = LocalFrame({a.lat_deg, a.lon_deg}).to_local({b.lat_deg, b.lon_deg});
    return std::hypot(offset.east_m, offset.north_m);
  }

 private:
  /// Uniform, since the standard fixes no other distribution's values.
  double noise(double deviation) {
    return (static_cast<double>(random_()) / 0x1p31 - 1) * std::sqrt(3.0) * deviation;
  }

  void record_epoch(double t, const LocalFrame& frame, EastNorth at, double heading_rad) {
    const LatLon place = frame.to_global(at);
    const EastNorth ahead = LocalFrame(place).to_local(
        frame.to_global({at.east_m + std::cos(heading_rad), at.north_m + std::sin(heading_rad)}));
    Fix fix{time_at(t), place.lat_deg, place.lon_deg, 500 + t / 10};
    fix.origin = Origin::kMeasured;
    fix.hdop = 1;
    fix.satellites = 10;
    fix.speed_mps = static_cast<float>(std::abs(speed_mps(t)));
    const double reverse_deg = speed_mps(t) < 0 ? 180 : 0;
    fix.course_deg = static_cast<float>(
        std::fmod(degrees(std::atan2(ahead.east_m, ahead.north_m)) + 360 + reverse_deg, 360));
    truth.push_back(fix);
    if (is_lost(t)) return;

    const LatLon heard = frame.to_global({at.east_m + noise(noise_m), at.north_m + noise(noise_m)});
    fix.lat_deg = heard.lat_deg;
    fix.lon_deg = heard.lon_deg;
    fix.speed_mps = has_doppler ? std::abs(fix.speed_mps + static_cast<float>(noise(0.03))) : kNaNf;
    fix.course_deg = has_doppler ? fix.course_deg + static_cast<float>(noise(0.2)) : kNaNf;
    readings.emplace_back(fix);
  }

  /// From the vehicle's axes to those of an IMU that is screwed to a wall, askew.
  std::array<float, 3> mounted(double ahead, double left, double up, double deviation) {
    const double x = 0.6 * ahead + 0.8 * left + noise(deviation);
    const double y = 0.6 * left - 0.8 * ahead + noise(deviation);
    return {static_cast<float>(y), static_cast<float>(up + noise(deviation)),
            static_cast<float>(x)};
  }

  void record_sensors(double t, double heading_rad) {
    const double speed = speed_mps(t);
    Imu imu{time_at(t + sensor_clock_s)};
    if (has_gyro)
      imu.gyro_radps =
          mounted(gyro_bias_radps, -gyro_bias_radps, turn_radps(t) + gyro_bias_radps, 0.002);
    if (has_accelerometer) {
      const double accel_mps2 = (speed_mps(t + tick_s / 2) - speed_mps(t - tick_s / 2)) / tick_s;
      imu.accel_mps2 =
          mounted(accel_mps2 + 0.1, speed * turn_radps(t), 9.81, speed == 0 ? 0.02 : 0.2);
    }
    if (has_compass) {  // With a hard-iron offset above the Earth's own field.
      imu.mag_ut =
          mounted(20 * std::sin(heading_rad) + 35, 20 * std::cos(heading_rad) - 50, -40, 0.3);
    }
    if (has_gyro || has_accelerometer || has_compass) readings.emplace_back(imu);
    if (has_wheels)
      readings.emplace_back(Odometry{imu.time, speed * wheel_scale, turn_radps(t) + noise(0.005)});
  }

  std::mt19937 random_{1};
};

}  // namespace navmend::test
