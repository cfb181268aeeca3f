#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "navmend/core/motion.hpp"
#include "navmend/gnss/detail/vec2.hpp"

namespace navmend::gnss {

/// A rigid motion in the robot's own axes, as they were at its start.
struct Displacement {
  Vec2 move_m;
  float turn_rad = 0;
  float move_m2 = 0;  ///< The variances that the sensor gives them; the first is of both axes.
  float turn_rad2 = 0;
};

/// A scan matcher's step to the scan of this time.
struct ScanStep : Displacement {
  Time time;
};

/// What an odometry says of the motion from one epoch to the next.
struct PathStep : Displacement {
  /// Otherwise the move is one at 1 m/s, and the scale is the speed.
  [[nodiscard]] bool tells_way() const noexcept { return scale_walk == 0; }

  bool is_known = false;
  bool is_still = false;  ///< Another sensor says that the robot neither moves nor turns.
  float dt_s = 0;
  Vec2 velocity_mps;     ///< At the end, in the axes there.
  float drift_span = 0;  ///< What the heading drifts with: metres, or for a gyro seconds.
  float scale_walk = 0;  ///< The variance that the scale gains, where it stands for the speed.
  float unseen_m2 = 0;   ///< The variance of the end alone, which lies past the last reading.
};

/// The steps to the last two epochs. The poses of an epoch's time often come after its fix, so the
/// latest step may be extrapolated, and is given again once it has settled.
struct PathSteps {
  PathStep settled;
  PathStep latest;
};

/// The last poses of an odometry of any rate. It cuts their path at the epochs of the fixes, which
/// may arrive before or after the poses of their time. Times are on the clock of the fixes.
class PoseBuffer {
 public:
  /// Takes the motion since the last push.
  void push(Time time, const Displacement& moved) noexcept;

  /// Moves on to an epoch. The motion is not known across a leap or a silence, which may be longer
  /// for an odometry that `has_poses`, since the next one makes up for it.
  PathSteps cut(Time time, bool has_poses) noexcept;

  /// Whether the last cut lay long after the last pose.
  [[nodiscard]] bool is_silent() const noexcept { return is_silent_; }

 private:
  struct Stamped {
    Time time;
    Vec2 at_m;  ///< From the place of the last cut.
    float yaw_rad = 0;
  };

  struct Cut {
    Stamped pose;
    Vec2 velocity_mps;
    float unseen_m2 = 0;
    float move_m2 = 0;  ///< Since the cut before.
    float turn_rad2 = 0;
    bool is_known = false;
  };

  [[nodiscard]] Stamped pose_at(Time time) const noexcept;
  void place(Cut& cut) const noexcept;
  [[nodiscard]] static PathStep between(const Cut& from, const Cut& to) noexcept;

  std::array<Stamped, 32> poses_{};  ///< The newest first.
  std::size_t count_ = 0;
  Cut settled_;
  Cut latest_;
  Time broken_;        ///< The end of the last leap or silence.
  float move_m2_ = 0;  ///< Since the last cut.
  float turn_rad2_ = 0;
  float period_s_ = 0.1F;  ///< The median interval between poses.
  bool is_silent_ = false;
};

/// Turns wheel odometry into displacements. It takes the poses wherever they change, since they
/// hold a sideways move and lose nothing between messages, and the twist otherwise.
class WheelSteps {
 public:
  /// Not finite if the motion since the last reading is unknown.
  Displacement add(const Odometry& now) noexcept;

  [[nodiscard]] bool has_poses() const noexcept { return has_poses_; }
  [[nodiscard]] bool has_turns() const noexcept {
    return has_poses_ || std::isfinite(last_.yaw_rate_radps);
  }

 private:
  Odometry last_;
  bool has_poses_ = false;
};

}  // namespace navmend::gnss
