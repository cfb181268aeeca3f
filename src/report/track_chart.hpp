#pragma once

#include <deque>
#include <vector>

#include "navmend/engine/detail/pose_tap.hpp"
#include "navmend/report/summary.hpp"
#include "navmend/track/detail/events.hpp"
#include "report/thinned.hpp"

namespace navmend::report {

/// A path with some of its forecasts, its largest residuals, and its alarms.
class TrackChart {
 public:
  void add(const Sample& sample);
  void add(const track::Forecast& forecast);
  void add(const track::Alarm& alarm);
  void add_residual(Time time, double residual_m, double threshold_m);

  [[nodiscard]] Json data() const;

 private:
  static constexpr std::size_t kMostAlarms = 10'000;

  struct Residual {
    Time time;
    double size_m;
    double threshold_m;
  };
  struct PlacedAlarm {
    track::Alarm alarm;
    Pose pose;
  };

  /// The latest pose up to this time, among the recent ones.
  [[nodiscard]] Pose pose_at(Time time) const;

  engine::PoseTap tap_;
  std::deque<Pose> recent_;
  Thinned<Pose> path_{8000};
  Thinned<std::pair<Pose, track::Forecast>> forecasts_{400};
  Thinned<Residual> residuals_{2000, [](const Residual& a, const Residual& b) {
                                 return b.size_m * a.threshold_m > a.size_m * b.threshold_m;
                               }};
  std::vector<PlacedAlarm> alarms_;
};

}  // namespace navmend::report
