#pragma once

#include "navmend/gnss/detail/inertial/reckoning.hpp"
#include "navmend/gnss/detail/inertial/small_filter.hpp"
#include "navmend/gnss/detail/inertial/velocity_noise.hpp"

namespace navmend::gnss {

/// Follows the heading by the gyro and corrects it by the course, for a vehicle that moves where it
/// points, forwards or in reverse. It learns the gyro's bias and scale, and the fixes' lag. That
/// is the nonholonomic constraint of Dissanayake et al., The Aiding of a Low-Cost Strapdown
/// Inertial Measurement Unit Using Vehicle Model Constraints for Land Vehicle Applications, IEEE
/// Transactions on Robotics and Automation, 2001.
class HeadingFilter {
 public:
  HeadingFilter() noexcept;

  void advance(const Preintegration& interval) noexcept;

  /// `velocity_mps` is the fixes', from `age_s` before the interval's end. Returns whether the
  /// heading was turned about, since the vehicle had been taken to be reversing for too long.
  bool correct(const Preintegration& interval, Vec2 velocity_mps, float age_s) noexcept;

  void lose_heading() noexcept { is_known_ = false; }

  /// Says that the sensors are now read this much later, which makes up for as much lag.
  void absorb_lag(float lag_s) noexcept { now_.lag_s -= lag_s; }

  /// Sets the heading and its variances.
  void fill(Reckoning::Setup& setup) const noexcept;

  [[nodiscard]] bool is_known() const noexcept { return is_known_; }
  [[nodiscard]] float heading_rad() const noexcept { return now_.rad; }
  [[nodiscard]] float variance_rad2() const noexcept { return filter_.covariance(0, 0); }
  [[nodiscard]] float lag_s() const noexcept { return now_.lag_s; }
  [[nodiscard]] float noise_m2ps2() const noexcept { return noise_.variance_m2ps2(); }

  /// The sine of the angle from the heading to the last course. 0 if that fix told no course.
  [[nodiscard]] float innovation() const noexcept { return innovation_; }

  /// Over the last interval, without the gyro's errors.
  [[nodiscard]] float turn_rad() const noexcept { return turn_rad_; }

 private:
  enum State : std::size_t { kHeading, kBias, kScale, kLag };

  void correct_at_rest(const Preintegration& interval) noexcept;
  void apply(const SmallFilter<4>::Vector& corrections) noexcept;

  SmallFilter<4> filter_;
  VelocityNoise noise_;
  Heading now_;
  bool is_known_ = false;
  float turn_rad_ = 0;
  float rest_turn_radps_ = kNaNf;  ///< In the last interval, if that was at rest.
  float innovation_ = 0;
  float reversed_m_ = 0;
};

}  // namespace navmend::gnss
