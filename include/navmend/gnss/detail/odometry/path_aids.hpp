#pragma once

#include <array>

#include "navmend/gnss/detail/inertial/preintegration.hpp"
#include "navmend/gnss/detail/odometry/path_fit.hpp"

namespace navmend::gnss {

/// The aids that give a path of their own. The gyro's goes as far as the wheels say, or without
/// them at a steady speed.
inline constexpr std::array<Aid, 3> kPathAids = {Aid::kWheels, Aid::kGyro, Aid::kScanner};
using PathEstimates = std::array<PathEstimate, kPathAids.size()>;

/// Averages predictions, each weighted by the inverse fourth power of its bound. Their errors are
/// partly shared, so that leans more on the best than inverse variances would.
class BoundedMean {
 public:
  /// `weighed_m` sets the weight, and `bound_m` enters the mean's bound. Returns the weight.
  float add(Vec2 offset_m, Vec2 velocity_mps, float weighed_m, float bound_m) noexcept;

  [[nodiscard]] float weight() const noexcept { return weight_; }

  /// Leaves the height, and all of the prediction if nothing has weight.
  void store(Prediction& prediction) const noexcept;

 private:
  float weight_ = 0;
  Vec2 offset_m_;
  Vec2 velocity_mps_;
  float bound_m_ = 0;
};

/// Fits the paths of the wheels, the gyro and the scan matcher to the fixes, holds them against
/// each other, and merges them with the inertial prediction.
class PathAids {
 public:
  /// What the prediction without the paths rests on.
  struct Others {
    Prediction unaided;
    SensorSet sensors = 0;
    float unsensed_m = 0;  ///< The room for a first stop or start, which a gyro cannot show.
  };

  /// How a prediction came about.
  struct Verdict {
    AidFaults faults;
    bool has_paths = false;
    bool leads = false;  ///< The paths have most of the weight.
  };

  PathAids() noexcept;

  void push(const Odometry& odometry) noexcept {
    wheels_.push(odometry.time, steps_.add(odometry));
  }
  void push(const ScanStep& scan) noexcept { scans_.push(scan.time, scan); }

  /// Moves on to an epoch, up to which the inertial sensors gave `interval`.
  void advance(Time time, const Preintegration& interval) noexcept;

  /// Takes a trusted fix at that epoch.
  void add(const FixStep& fix) noexcept;

  /// Improves a prediction for that epoch.
  Verdict improve(Prediction& prediction, const Others& others) const noexcept;

  /// In the order of kPathAids.
  [[nodiscard]] const std::array<PathFit, kPathAids.size()>& fits() const noexcept { return fits_; }

  /// Whether the gyro's path has the wheels' distances.
  [[nodiscard]] bool has_wheels() const noexcept { return has_wheels_; }

  /// Whether the wheels' path has been following the fixes.
  [[nodiscard]] bool do_wheels_fit() const noexcept {
    const PathFit& fit = fits_[kByWheels];
    return fit.has_estimate() && fit.filter().misfit_mps() == 0;
  }

  /// Whether the scans have stopped; and if the epoch `is_lost`, what the sensors' own checks have
  /// shown since the last trusted fix.
  [[nodiscard]] AidFaults faults(bool is_lost) const noexcept;

  void forget_gyro() noexcept;

 private:
  enum Path : std::size_t { kByWheels, kByGyro, kByScans };

  /// What the gyro gave from one epoch to the next.
  struct Turn {
    float dt_s = 0;
    float rad = 0;
    bool is_known = false;
    bool is_still = false;
  };

  [[nodiscard]] PathStep gyro_step(const Turn& turn, const PathStep& wheels) const noexcept;

  WheelSteps steps_;
  PoseBuffer wheels_;
  PoseBuffer scans_;
  std::array<PathFit, kPathAids.size()> fits_;
  Turn last_turn_;
  bool has_wheels_ = false;
  AidFaults last_faults_;  ///< Of the last interval.
  AidFaults faults_;       ///< Since the last trusted fix.
};

}  // namespace navmend::gnss
