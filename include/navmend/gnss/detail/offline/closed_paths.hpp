#pragma once

#include <vector>

#include "navmend/gnss/detail/offline/epoch.hpp"

namespace navmend::gnss {

/// The odometries' paths through a gap, each fitted to both ends. What a path misses the far end by
/// is shared out as its own variances say that it arose: an early error of heading swings the
/// whole path, and nothing is added while the robot stands.
class ClosedPaths {
 public:
  /// `move_m` is from the fix before the gap to the one after, east and north. `ends_error_m` is
  /// the change in the receiver's own error between them, for which no aid is blamed.
  ClosedPaths(const FixEpoch& before, const FixEpoch& after, Vec2 move_m, float ends_error_m);

  /// Improves the smoother's prediction. Returns whether the paths have most of the weight.
  bool improve(const FixEpoch& lost, Prediction& prediction) const;

  /// Names the aid whose path misses the far end, if another's arrives.
  [[nodiscard]] const AidFaults& faults() const { return faults_; }

 private:
  struct Closed {
    std::size_t path;
    PathEstimate end;
    Vec2 missed_m;
  };

  std::vector<Closed> closed_;
  Vec2 east_;
  AidFaults faults_;
};

}  // namespace navmend::gnss
