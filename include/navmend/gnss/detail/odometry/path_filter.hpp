#pragma once

#include "navmend/gnss/detail/fix_step.hpp"
#include "navmend/gnss/detail/inertial/residual_check.hpp"
#include "navmend/gnss/detail/inertial/small_filter.hpp"
#include "navmend/gnss/detail/odometry/pose_buffer.hpp"

namespace navmend::gnss {

/// How the errors of an odometry's steps add up along its path. A turn's error swings all that
/// follows about the place where it was made, and so does a scale's along the way.
struct PathSpread {
  void advance(Vec2 move_m, float move_m2, float turn_rad2) noexcept {
    m2 += 2 * dot(lever_m_rad2, move_m) + rad2 * move_m.norm2() + move_m2;
    lever_m_rad2 += move_m * rad2;
    rad2 += turn_rad2;
  }

  float m2 = 0;       ///< The position's variance, of both axes.
  float rad2 = 0;     ///< The heading's and the scale's.
  Vec2 lever_m_rad2;  ///< Their covariance.
};

/// Carries the antenna along an odometry's steps, with that odometry's errors as they were known
/// at one fix.
struct PathReckoning {
  void advance(const PathStep& step) noexcept;

  Vec2 at_m;  ///< From the last trusted fix.
  float heading_rad = 0;
  float scale = 1;
  float turn_scale = 1;
  float drift_rad = 0;  ///< Per unit of PathStep::drift_span.
  Vec2 lever_m;         ///< From the odometry's origin to the antenna.
  float lag_s = 0;      ///< Of the fixes behind the odometry.

  Vec2 facing = {1, 0};  ///< The unit vector of the heading.
  Vec2 velocity_mps;
  PathSpread spread;
  float per_speed2 = 1;  ///< Makes the scale's variance a relative one.
  float drift_rad2 = 0;  ///< The variance of drift_rad.
  float drift_span = 0;  ///< Since the fix.
};

/// How far an odometry may be off before any fix has been seen, as deviations.
struct PathPrior {
  float scale;
  float turn_scale;
  float drift_rad;
};

/// Fits an odometry's path to the fixes, by an extended Kalman filter. So the heading comes from
/// the shape of the last metres, however slowly they were driven, and whichever way the robot
/// faced. It also learns the odometry's scale and drift, the antenna's lever arm, and the lag.
class PathFilter {
 public:
  explicit PathFilter(const PathPrior& prior) noexcept;

  void advance(const PathStep& step) noexcept;

  /// Takes a trusted fix at the end of the last step.
  void correct(const FixStep& fix, const PathStep& step) noexcept;

  /// False until the robot has moved clearly further than the fixes scatter.
  [[nodiscard]] bool is_aligned() const noexcept { return is_aligned_; }
  [[nodiscard]] const PathReckoning& reckoning() const noexcept { return now_; }

  /// The variance of a fix about the path, of both axes.
  [[nodiscard]] float noise_m2() const noexcept { return miss_m2_; }

  /// The variance by which the receiver's error wanders in this time.
  [[nodiscard]] float wander_m2(float dt_s) const noexcept {
    return square(gain_) * miss_m2_ * dt_s / fix_period_s_;
  }

  /// Since the last trusted fix.
  [[nodiscard]] float turned_rad() const noexcept { return turned_rad_; }

  /// The variance that the manoeuvre since then adds, by calibrations that are still uncertain.
  [[nodiscard]] float uncalibrated_m2() const noexcept;

  /// How fast the last fixes have been leaving the path, if that is unusual; otherwise 0.
  [[nodiscard]] float misfit_mps() const noexcept { return misfit_.fails() ? pull_mps_.norm() : 0; }

 private:
  enum State : std::size_t {
    kEast,
    kNorth,
    kHeading,
    kScale,
    kTurnScale,
    kDrift,
    kLeverX,
    kLeverY,
    kLag,
    kStates
  };

  void lose_alignment() noexcept;
  void align(const FixStep& fix, const PathStep& step) noexcept;
  void measure(const FixStep& fix, const PathStep& step) noexcept;
  void learn_noise(Vec2 miss_m, float dt_s) noexcept;
  void apply(const SmallFilter<kStates>::Vector& corrections) noexcept;

  PathPrior prior_;
  SmallFilter<kStates> filter_;
  PathReckoning now_;
  float turned_rad_ = 0;
  Vec2 first_velocity_mps_;  ///< At the last trusted fix.
  bool is_aligned_ = false;
  Vec2 chord_m_;  ///< Of the fixes, while it is not aligned.
  float aligning_s_ = 0;

  float miss_m2_ = 0;  ///< The mean square of the innovations.
  float misses_ = 0;
  float gain_ = 0.2F;  ///< The share of an innovation that lasts, as a receiver's error wanders.
  float fix_period_s_ = 1;
  Vec2 misses_m_;  ///< The fading sum of the last innovations.
  Vec2 last_move_m_;
  float recent_miss_m2_ = 0;  ///< The fading peak of their squares.
  bool was_outlier_ = false;
  Vec2 pull_mps_;          ///< The recent corrections of the position.
  float swing_radps_ = 0;  ///< And of the heading.
  ResidualCheck misfit_;
};

}  // namespace navmend::gnss
