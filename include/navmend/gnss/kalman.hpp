#pragma once

#include "navmend/gnss/step.hpp"

namespace navmend::gnss {

/// The constant-velocity Kalman filter of Tsmots et al. (2025), equations 10 to 20. Its 6 by 6
/// covariance is block diagonal, so each axis is filtered alone. The paper starts at rest; here the
/// first velocity is unknown.
class Kalman {
 public:
  /// White acceleration in m^2/s^3, and a fix's variance per axis in m^2.
  Kalman(float process_noise, float measurement_noise) noexcept
      : process_noise_(process_noise), measurement_noise_(measurement_noise) {}

  void add(const Step& step) noexcept;

  [[nodiscard]] Line line() const noexcept { return line_; }

 private:
  struct Covariance {
    float position = 0;
    float mixed = 0;
    float velocity = 0;
  };
  struct Gain {
    float position;
    float velocity;
  };

  void predict(Covariance& p, float dt_s) const noexcept;
  Gain correct(Covariance& p) const noexcept;

  float process_noise_;
  float measurement_noise_;
  Line line_;
  Covariance horizontal_;
  Covariance vertical_;
};

}  // namespace navmend::gnss
