#pragma once

#include <deque>
#include <vector>

#include "navmend/scan2d/detail/surfel_map.hpp"

namespace navmend::slam {

/// Finds which way a scanner sweeps, where it starts and how long it takes. Drivers reorder beams
/// and misreport their timing, and the wrong direction is worse than none. So scans taken at unlike
/// speeds are straightened by each likely sweep, and the one that makes them agree wins.
class SweepFinder {
 public:
  /// Takes each upright scan that was matched, with its step from the one before.
  void add(const Scan& scan, const Pose2& step);

  /// Forgets the recent scans, since the next step is not known.
  void interrupt() { recent_.clear(); }

  [[nodiscard]] scan2d::Sweep sweep() const { return best_; }

 private:
  struct Moment {
    Scan scan;
    Pose2 pose;
    Pose2 motion;
  };

  void compare(const Moment& earlier, const Moment& later);

  std::deque<Moment> recent_;
  std::vector<double> scores_;
  scan2d::Sweep best_;
  int comparisons_ = 0;
  int rest_ = 0;  ///< Scans until the next comparison.
  scan2d::SurfelMap map_;
};

}  // namespace navmend::slam
