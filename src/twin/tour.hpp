#pragma once

#include <vector>

#include "navmend/core/motion.hpp"
#include "twin/floor_plan.hpp"

namespace navmend::twin {

/// Steers from one random goal to the next, and pauses at some.
class Tour {
 public:
  /// The plan must outlive the tour.
  Tour(const FloorPlan& plan, double top_speed_mps, Random random)
      : plan_(plan), top_speed_mps_(top_speed_mps), random_(random) {}

  /// The command for the `period` that starts at `time`.
  VelocityCommand steer(Time time, Duration period, const Pose2& map_from_robot);

  /// For a robot that has been set down elsewhere.
  void drop_route() { next_point_ = route_.size(); }

 private:
  const FloorPlan& plan_;
  double top_speed_mps_;
  Random random_;
  std::vector<Pose2> route_;
  std::size_t next_point_ = 0;
  Time paused_until_;
  VelocityCommand command_;
};

}  // namespace navmend::twin
