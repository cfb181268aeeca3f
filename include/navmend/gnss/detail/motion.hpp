#pragma once

#include <array>

#include "navmend/gnss/detail/fix_step.hpp"
#include "navmend/gnss/detail/paper/kalman.hpp"

namespace navmend::gnss {

inline constexpr float kUnderWayMps = 0.5F;  ///< Slower than this, a robot is not under way.

/// How the robot has been moving, at a fix. Vectors are ahead and to the left of `heading`.
struct Motion {
  Vec2 heading = {1, 0};
  float speed_mps = 0;
  bool is_doppler = false;   ///< The velocity is the receiver's own, and not from positions.
  float coasting_m2ps2 = 0;  ///< What the velocity's variance has gained, since fixes lack one.
  Vec2 offset_m;             ///< From the fix to where the robot is thought to be.
  float cruise_mps = 0;      ///< The usual speed when under way.
  std::array<Vec2, 2> accel_mps2;  ///< Just now, and over the last seconds.
  std::array<Vec2, 2> slip_mps;    ///< How the positions have moved beyond the velocity.
  std::array<Vec2, 2> past_mps;    ///< Mean velocities over two spans, less the present one.
};

/// Follows the fixes with a few running means.
class MotionEstimator {
 public:
  void add(const FixStep& step) noexcept;

  [[nodiscard]] Motion motion() const noexcept;

  /// Whether the latest velocity was the receiver's own. It is not, if positions contradict it.
  [[nodiscard]] bool uses_doppler() const noexcept { return uses_doppler_; }

  /// Whether the receiver's velocity has just dropped out, and the last one is carried on.
  [[nodiscard]] bool is_coasting() const noexcept { return motion_.coasting_m2ps2 > 0; }

  /// Over the last seconds, from the positions.
  [[nodiscard]] Vec2 mean_velocity_mps() const noexcept { return past_mps_.back(); }

 private:
  void coast(const FixStep& step, Vec2 stepped_mps) noexcept;
  void check_doppler(const FixStep& step, Vec2 stepped_mps) noexcept;
  LinearMotion filter_positions(const FixStep& step, bool is_first) noexcept;
  void set_velocity(Vec2 velocity_mps) noexcept;

  Motion motion_;  ///< But for past_mps.
  KalmanBank bank_;
  Vec2 velocity_mps_;
  std::array<Vec2, 2> past_mps_;
  float tracked_s_ = 0;
  float under_way_s_ = 0;
  bool has_velocity_ = false;
  bool uses_doppler_ = false;
  float doppler_miss_mps2_ = 0;  ///< Mean squares.
  float stepped_mps2_ = 0;
  float doppler_change_mps2_ = 0;
  float coasted_s_ = 0;
};

}  // namespace navmend::gnss
