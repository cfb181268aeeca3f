#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "navmend/core/detail/calibrator.hpp"
#include "navmend/gnss/detail/horizons.hpp"
#include "navmend/gnss/detail/odometry/path_filter.hpp"

namespace navmend::gnss {

/// Where one odometry puts the antenna, from the last trusted fix.
struct PathEstimate {
  [[nodiscard]] bool exists() const noexcept { return bound_m < kInff; }

  Vec2 offset_m;
  Vec2 velocity_mps;
  float bound_m = kInff;
  float turned_rad = 0;  ///< Since that fix.
  PathSpread spread;
  float noise_m2 = 0;  ///< What the bound allows for beyond the spread, and does not add up.
};

/// Predicts by one odometry. Its bound follows that odometry's own variances along the path, so it
/// grows with the way and not with time, and trial outages set its size.
class PathFit {
 public:
  explicit PathFit(const PathPrior& prior) noexcept : filter_(prior) {}

  /// Moves on to an epoch.
  void advance(const PathSteps& steps) noexcept;

  /// Takes a trusted fix at that epoch. It is learnt from at the next, when its step has settled.
  void add(const FixStep& fix) noexcept { pending_ = fix; }

  /// For that epoch, from the fixes before it. It exists once there have been some trials.
  [[nodiscard]] PathEstimate estimate() const noexcept;
  [[nodiscard]] bool has_estimate() const noexcept;

  [[nodiscard]] const PathFilter& filter() const noexcept { return filter_; }
  [[nodiscard]] const TrialErrors& errors() const noexcept { return errors_; }

 private:
  struct Trial {
    PathReckoning reckoning;
    float age_s = 0;
    std::uint8_t horizon = kHorizons;  ///< The next to score.
  };

  [[nodiscard]] PathStep with_wander(PathStep step) const noexcept;
  void settle(const PathStep& step) noexcept;
  void learn(const FixStep& fix, const PathStep& step) noexcept;
  void score(Trial& trial, float noise_m2) noexcept;

  PathFilter filter_;
  std::optional<FixStep> pending_;
  PathStep latest_;
  float age_s_ = 0;

  std::array<Trial, 4> trials_;
  float since_trial_s_ = 0;
  std::uint8_t trials_started_ = 0;
  /// At each horizon, the trials' mean error in deviations, and how many that rests on.
  std::array<std::array<float, 1>, kHorizons> ratios_ = {{{1}, {1}, {1}, {1}}};
  std::array<float, kHorizons> scored_{};
  Calibrator calibrator_{3, 300};  ///< Of the errors over those means.
  TrialErrors errors_;
};

}  // namespace navmend::gnss
