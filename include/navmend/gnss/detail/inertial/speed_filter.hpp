#pragma once

#include "navmend/gnss/detail/inertial/reckoning.hpp"
#include "navmend/gnss/detail/inertial/small_filter.hpp"
#include "navmend/gnss/detail/inertial/velocity_noise.hpp"

namespace navmend::gnss {

/// Follows the speed by the accelerometer and corrects it by the fixes. It tells the road's slope
/// from acceleration by the pitch rate, and learns that rate's bias and the speed's own lag.
class SpeedFilter {
 public:
  SpeedFilter() noexcept;

  void advance(const Preintegration& interval, float turn_rad) noexcept;

  /// `speed_mps` is the fixes', from `age_s` before the interval's end, and negative in reverse.
  void correct(const Preintegration& interval, float speed_mps, float age_s) noexcept;

  /// Adds process noise, since the estimate of the forward axis has moved by about this angle.
  void add_axis_noise(float angle_rad) noexcept;

  /// See HeadingFilter::absorb_lag().
  void absorb_lag(float lag_s) noexcept { lag_s_ -= lag_s; }

  [[nodiscard]] float speed_mps() const noexcept { return now_.mps; }

  /// Sets the speed and its covariance.
  void fill(Reckoning::Setup& setup) const noexcept;

 private:
  enum State : std::size_t { kSpeed, kSlope, kPitchBias, kSlopePerTurn, kLag };

  SmallFilter<5> filter_;
  VelocityNoise noise_;
  VelocityNoise change_;
  Speed now_;
  float lag_s_ = 0;
  float walk_ = 1;  ///< Scales the process noise, while the innovations are above the noise.
};

}  // namespace navmend::gnss
