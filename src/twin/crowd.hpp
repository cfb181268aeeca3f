#pragma once

#include <vector>

#include "navmend/core/time.hpp"
#include "twin/disc.hpp"
#include "twin/floor_plan.hpp"

namespace navmend::twin {

/// People who stroll about, and turn away from obstacles and from the robot.
class Crowd {
 public:
  /// The plan must outlive the crowd.
  Crowd(const FloorPlan& plan, int people, Random random);

  void walk(Duration time, const Pose2& map_from_robot);

  /// Two for each person, in the map.
  [[nodiscard]] std::vector<Disc> legs() const;

 private:
  struct Person {
    Pose2 pose;
    double speed_mps;
    double walked_m = 0;
  };

  const FloorPlan& plan_;
  Random random_;
  std::vector<Person> people_;
};

}  // namespace navmend::twin
