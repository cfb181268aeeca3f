#pragma once

#include <array>
#include <cstddef>

#include "navmend/core/detail/calibrator.hpp"
#include "navmend/gnss/detail/horizons.hpp"

namespace navmend::gnss {

/// The 95% bound of one predictor as it grows with age, from the errors of its trials.
class BoundCurve {
 public:
  /// A predictor that `is_settling` gets better as it runs, so its old errors overstate the new.
  explicit BoundCurve(bool is_settling = false) noexcept;

  /// How hard an outage from now on looks: the latest trials' mean error at the first horizon, and
  /// some of the usual one. 0 until there are a few.
  [[nodiscard]] float scale() const noexcept;

  [[nodiscard]] float usual_error_m() const noexcept { return usual_error_m_; }

  /// `scale` is what scale() was at the trial's start.
  void observe(std::size_t horizon, float age_s, float error_m, float scale) noexcept;

  /// Never falls with age. Beyond what has been tried, it grows as if the robot kept manoeuvring.
  [[nodiscard]] float bound_m(float age_s, float scale) const noexcept;

  [[nodiscard]] bool is_calibrated() const noexcept;

 private:
  std::array<Calibrator, kHorizons> calibrators_;
  std::array<float, kHorizons> ages_s_{};  ///< The mean age at which the trials were scored.
  bool is_settling_;
  float recent_error_m_ = 0;
  float usual_error_m_ = 0;
  float errors_seen_ = 0;
};

}  // namespace navmend::gnss
