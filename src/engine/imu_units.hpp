#pragma once

#include <array>
#include <cmath>

#include "navmend/core/motion.hpp"

namespace navmend::engine {

/// Tells an IMU that reads degrees a second or g by the size of its readings, and converts them.
class ImuUnits {
 public:
  /// Returns whether a unit was found out just now, so that what was learnt so far is wrong.
  bool convert(Imu& imu) {
    const bool found_degrees = degrees_.add(size_of(imu.gyro_radps), kFastestTurnRadps, kMostDegps);
    const bool found_g = g_.add(size_of(imu.accel_mps2), kLeastG, kMostG);
    for (float& value : imu.gyro_radps)
      value *= is_in_degrees() ? static_cast<float>(kPi / 180) : 1;
    for (float& value : imu.accel_mps2) value *= is_in_g() ? kOneGMps2 : 1;
    return found_degrees || found_g;
  }

  [[nodiscard]] bool is_in_degrees() const { return degrees_.is_found(); }
  [[nodiscard]] bool is_in_g() const { return g_.is_found(); }

 private:
  static constexpr float kFastestTurnRadps = 7;  ///< No vehicle keeps up a turn a second.
  static constexpr float kMostDegps = 2000;
  static constexpr float kOneGMps2 = 9.80665F;
  static constexpr float kLeastG = 0.85F;
  static constexpr float kMostG = 1.15F;

  /// Whether readings have lain in a range for a run, and at least for a share of all the time.
  class Evidence {
   public:
    Evidence(int least_run, double least_share)
        : least_run_(least_run), least_share_(least_share) {}

    bool add(float size, float least, float most) {
      if (is_found_ || std::isnan(size) || size == last_)
        return false;  // A stuck one shows nothing.
      last_ = size;
      const bool fits = size > least && size < most;
      ++seen_;
      fitting_ += fits ? 1 : 0;
      run_ = fits ? run_ + 1 : 0;
      is_found_ = run_ >= least_run_ && fitting_ >= least_share_ * seen_;
      return is_found_;
    }

    [[nodiscard]] bool is_found() const { return is_found_; }

   private:
    int least_run_;
    double least_share_;
    double seen_ = 0;
    double fitting_ = 0;
    int run_ = 0;
    float last_ = 0;
    bool is_found_ = false;
  };

  static float size_of(const std::array<float, 3>& v) {
    return std::sqrt(square(v[0]) + square(v[1]) + square(v[2]));
  }

  Evidence degrees_{40, 0.02};
  Evidence g_{20, 0.6};  ///< Where gravity was taken out, a brisk start may read 1 for a while.
};

}  // namespace navmend::engine
