#pragma once

#include <array>
#include <deque>
#include <vector>

#include "navmend/scan2d/detail/surfel_map.hpp"

namespace navmend::slam {

/// Finds which way a scanner sweeps, where it starts and how long it takes. Drivers reorder beams
/// and misreport their timing, and the wrong direction is worse than none. So scans taken at unlike
/// speeds are deskewed by each likely sweep, and the one that makes them agree wins.
class SweepFinder {
 public:
  /// For equal parts of a scan's beams, in periods.
  using TimeErrors = std::array<float, 32>;

  /// Takes each upright scan that was matched, with its step from the one before.
  void add(const Scan& scan, const Pose2& step);

  /// Forgets the recent scans, since the next step is not known.
  void interrupt() { recent_.clear(); }

  [[nodiscard]] scan2d::Sweep sweep() const { return best_; }

  /// How far sweep() may be wrong about when each beam was measured, relative to those that were
  /// matched. A narrow view says little about the sweep, and errs most far from itself.
  [[nodiscard]] TimeErrors time_errors(const Scan& scan) const;

 private:
  struct Candidate {
    [[nodiscard]] bool is_plausible() const { return log_odds > -2.5; }

    scan2d::Sweep sweep;
    double log_odds;  ///< Against the best one.
  };

  struct Moment {
    Scan scan;
    Pose2 pose;
    Pose2 motion;
  };

  void list_candidates(const BeamFan& fan);
  void compare(const Moment& earlier, const Moment& later);

  std::deque<Moment> recent_;
  std::vector<Candidate> candidates_;
  scan2d::Sweep best_;
  int comparisons_ = 0;
  int wait_ = 0;  ///< Scans until the next comparison.
  scan2d::SurfelMap map_;
};

}  // namespace navmend::slam
