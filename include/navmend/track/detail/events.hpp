#pragma once

#include <vector>

#include "navmend/data/alarm.hpp"
#include "navmend/data/forecast.hpp"

namespace navmend::track {

using navmend::Alarm;
using navmend::AlarmKind;
using navmend::Forecast;
using navmend::kAlarmKindNames;
using navmend::Waypoint;

/// How one step of a forecast turned out.
struct StepError {
  double error_m = 0;
  double bound_m = 0;
  double bend_rad = 0;  ///< How far the true path turned there; 0 where noise could explain it.
};

/// A forecast whose last step has passed.
struct Outcome {
  Time time;
  std::vector<StepError> steps;
};

}  // namespace navmend::track
