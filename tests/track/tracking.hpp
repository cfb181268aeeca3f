#pragma once

#include <gmock/gmock.h>

#include "navmend/track/detail/training.hpp"
#include "support/drive.hpp"

namespace navmend::track {

inline void PrintTo(const Alarm& alarm, std::ostream* out) {
  *out << to_string(alarm.kind) << " of " << alarm.size_m << " at " << to_seconds(alarm.time);
}

/// All that a tracker told of a drive.
struct Tracked {
  std::vector<Forecast> forecasts;
  std::vector<Outcome> outcomes;
  std::vector<Alarm> raised;
  std::vector<Alarm> alarms;  ///< Settled.
  int passed = 0;             ///< Residuals above their threshold.
  MoveHistory course;
  TrackSummary summary;
  std::shared_ptr<const Model> model;

  /// The mean error of the forecasts made from this time on.
  [[nodiscard]] double error_m(double from_s = 0) const {
    double sum_m = 0;
    double count = 0;
    for (const Outcome& outcome : outcomes) {
      if (to_seconds(outcome.time) < from_s) continue;
      for (const StepError& miss : outcome.steps) sum_m += miss.error_m;
      count += static_cast<double>(outcome.steps.size());
    }
    return sum_m / count;
  }
};

inline Tracked run(const test::Drive& drive, const ForecastOptions& forecast = {},
                   const WatchOptions& watch = {}) {
  Tracked told;
  TrajectoryMonitor tracker(
      forecast, watch,
      {[&](const Forecast& made) { told.forecasts.push_back(made); },
       [&](const Alarm& alarm) { (alarm.is_settled ? told.alarms : told.raised).push_back(alarm); },
       [&](const Outcome& outcome) { told.outcomes.push_back(outcome); },
       [&](const Move& move) { told.course.add(move); },
       [&](Time, double residual_m, double threshold_m) {
         told.passed += residual_m > threshold_m ? 1 : 0;
       }});
  auto wheels = drive.wheels.begin();
  for (const Pose& pose : drive.poses) {
    for (; wheels != drive.wheels.end() && wheels->time < pose.time; ++wheels) tracker.add(*wheels);
    tracker.add(pose);
  }
  for (; wheels != drive.wheels.end(); ++wheels) tracker.add(*wheels);
  tracker.finish();
  told.summary = tracker.summary();
  told.model = std::make_shared<Model>(tracker.model());
  return told;
}

inline ForecastOptions by(Method method) {
  ForecastOptions options;
  options.method = method;
  return options;
}

inline ForecastOptions by(const Model& model) {
  ForecastOptions options;
  options.model = std::make_shared<Model>(model);
  return options;
}

/// Poses at these times, on a line along x at 1 m/s.
inline test::Drive line_at(const std::vector<double>& times_s) {
  test::Drive drive;
  for (const double time_s : times_s) drive.poses.push_back({time_from_seconds(time_s), time_s, 2});
  return drive;
}

inline std::vector<double> even_times(int count, double rate_hz, double first_s = 0) {
  std::vector<double> times_s(count);
  for (int i = 0; i < count; ++i) times_s[i] = first_s + i / rate_hz;
  return times_s;
}

}  // namespace navmend::track
