#pragma once

#include <algorithm>
#include <vector>

#include "navmend/base/detail/random.hpp"
#include "navmend/core/motion.hpp"
#include "navmend/core/pose2.hpp"

namespace navmend::test {

struct DriveOptions {
  double duration_s = 120;
  double rate_hz = 10;
  double noise_m = 0.002;   ///< Of the localizer, per axis; its yaw has as many radians.
  double correction_m = 0;  ///< The most that it corrects at once, about every two seconds.
  bool is_rough = false;    ///< With hard braking, stops and fast spins.
  std::uint64_t seed = 1;
};

struct Drive {
  std::vector<Pose> poses;
  std::vector<Odometry> wheels;  ///< Speeds only, 2% too high.
};

/// A differential-drive robot that takes a new speed and turn every few seconds.
inline Drive drive(const DriveOptions& options) {
  constexpr int kSubsteps = 5;
  const double step_s = 1 / (options.rate_hz * kSubsteps);
  Random plan(options.seed, 1);
  Random noise(options.seed, 2);
  Drive made;
  Pose2 truth;
  Pose2 error;
  double speed = 0, turn = 0, wanted_speed = 0, wanted_turn = 0, braking = 1, left_s = 0;
  for (int row = 0; row < options.duration_s * options.rate_hz; ++row) {
    Odometry wheels{time_from_seconds(row / options.rate_hz), 0, 0};
    for (int substep = 0; substep < kSubsteps; ++substep) {
      if ((left_s -= step_s) <= 0) {
        left_s = plan.uniform(2, 6);
        const bool stops = options.is_rough && plan.chance(0.3);
        wanted_speed = stops ? 0 : plan.uniform(0.4, 1.2);
        wanted_turn = !stops ? plan.uniform(-0.6, 0.6) : plan.chance(0.5) ? 0 : plan.uniform(-3, 3);
        braking = stops ? plan.uniform(1, 6) : 0.5;
      }
      const double swerve = (options.is_rough ? 4 : 1) * step_s;
      speed += std::clamp(wanted_speed - speed, -braking * step_s, 0.5 * step_s);
      turn +=
          std::clamp((wanted_speed == 0 && speed > 0 ? 0 : wanted_turn) - turn, -swerve, swerve);
      truth = truth * Pose2{speed * step_s, speed * step_s * turn * step_s / 2, turn * step_s};
      wheels.wheel_speed_mps += 1.02 * speed / kSubsteps;
      wheels.yaw_rate_radps += 1.02 * turn / kSubsteps;
    }
    if (speed > 0 && noise.chance(0.5 / options.rate_hz)) {
      const double most_m = options.correction_m / std::sqrt(8);
      error = {noise.uniform(-most_m, most_m), noise.uniform(-most_m, most_m),
               noise.uniform(-most_m, most_m)};
    }
    made.wheels.push_back(wheels);
    made.poses.push_back(
        {wheels.time, noise.normal(truth.x_m + error.x_m, options.noise_m),
         noise.normal(truth.y_m + error.y_m, options.noise_m), kNaN,
         wrap_angle(noise.normal(truth.yaw_rad + error.yaw_rad, options.noise_m))});
  }
  return made;
}

}  // namespace navmend::test
