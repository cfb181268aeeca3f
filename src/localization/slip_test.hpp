#pragma once

#include <deque>

#include "localization/observation.hpp"

namespace navmend::localization {

/// Compares the wheels, and the pose, with scan matching over the last seconds.
class SlipTest {
 public:
  struct Result {
    double error_m = 0;  ///< Of the wheels.
    double score = 0;    ///< That error over what sound wheels may have.
    bool pose_is_right = false;
  };

  Result add(const Observation& seen);
  void restart() { window_.clear(); }

 private:
  struct Entry {
    Time time;
    Pose2 matched;
    Pose2 odometry;
    Pose2 pose;
    double way_m;  ///< These three are sums from the start.
    double turn_rad;
    double variance_m2;
  };

  std::deque<Entry> window_;
};

}  // namespace navmend::localization
