#pragma once

#include <array>

#include "navmend/gnss/detail/fix_step.hpp"

namespace navmend::gnss {

/// The constant-velocity Kalman filter of Tsmots et al. (2025), equations 10 to 20. Its 6 by 6
/// covariance is block diagonal, so each axis is filtered alone. The paper starts at rest; here the
/// first velocity is unknown.
class Kalman {
 public:
  /// White acceleration in m^2/s^3, and a fix's variance per axis in m^2.
  Kalman(float process_noise, float measurement_noise) noexcept
      : process_noise_(process_noise), measurement_noise_(measurement_noise) {}

  void add(const FixStep& step) noexcept;

  [[nodiscard]] LinearMotion line() const noexcept { return line_; }

  /// From where the last fix was expected to where it was.
  [[nodiscard]] Vec2 innovation_m() const noexcept { return innovation_m_; }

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
  LinearMotion line_;
  Vec2 innovation_m_;
  Covariance horizontal_;
  Covariance vertical_;
};

/// Kalman filters from very slow to very fast, weighted by their recent innovations: multiple-model
/// estimation (Bar-Shalom, Li and Kirubarajan, Estimation with Applications to Tracking and
/// Navigation, 2001). It stands in for the Doppler velocity where a receiver gives none. Horizontal
/// only.
class KalmanBank {
 public:
  void add(FixStep step) noexcept;

  [[nodiscard]] LinearMotion line() const noexcept;

 private:
  std::array<Kalman, 5> filters_ = {{{1e-4F, 1}, {3e-3F, 1}, {0.1F, 1}, {3, 1}, {100, 1}}};
  std::array<float, 5> misses_m_{};
  float seen_s_ = 0;
};

}  // namespace navmend::gnss
