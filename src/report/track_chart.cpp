#include "report/track_chart.hpp"

#include <algorithm>

#include "report/chart_numbers.hpp"

namespace navmend::report {
namespace {

/// More than a tracker holds back before it tells of a pose.
constexpr std::size_t kRecentPoses = 256;
constexpr std::size_t kMostDrawnSteps = 25;

Json forecast_json(const Pose& from, const track::Forecast& forecast) {
  Json steps = {{thousandths(from.x_m), thousandths(from.y_m), 0}};
  const std::size_t count = forecast.steps.size();
  const std::size_t stride = (count + kMostDrawnSteps - 1) / kMostDrawnSteps;
  for (std::size_t i = 0; i < count; ++i) {
    if ((count - 1 - i) % stride != 0) continue;
    const track::Waypoint& at = forecast.steps[i];
    steps.push_back({thousandths(at.x_m), thousandths(at.y_m), thousandths(at.bound_m)});
  }
  return steps;
}

}  // namespace

void TrackChart::add(const Sample& sample) {
  const std::optional<Pose> pose = tap_.take(sample);
  if (!pose || !std::isfinite(pose->x_m + pose->y_m)) return;
  path_.add([&] { return *pose; });
  recent_.push_back(*pose);
  if (recent_.size() > kRecentPoses) recent_.pop_front();
}

Pose TrackChart::pose_at(Time time) const {
  const auto found = std::find_if(recent_.rbegin(), recent_.rend(),
                                  [time](const Pose& pose) { return pose.time <= time; });
  return found != recent_.rend() ? *found : Pose{time, kNaN, kNaN};
}

void TrackChart::add(const track::Forecast& forecast) {
  forecasts_.add([&] { return std::pair(pose_at(forecast.time), forecast); });
}

void TrackChart::add(const track::Alarm& alarm) {
  const auto number = static_cast<std::size_t>(alarm.number);
  if (number <= alarms_.size()) {
    alarms_[number - 1].alarm = alarm;
  } else if (number <= kMostAlarms) {
    alarms_.push_back({alarm, pose_at(alarm.time)});
  }
}

void TrackChart::add_residual(Time time, double residual_m, double threshold_m) {
  residuals_.add([&] { return Residual{time, residual_m, threshold_m}; });
}

Json TrackChart::data() const {
  const Time start = path_.items().empty() ? Time{} : path_.items().front().time;
  Json chart;
  for (const char* key : {"path", "forecasts", "residuals", "alarms"}) chart[key] = Json::array();
  for (const Pose& pose : path_.items()) {
    chart["path"].push_back(
        {chart_time_s(pose.time, start), thousandths(pose.x_m), thousandths(pose.y_m)});
  }
  for (const auto& [from, forecast] : forecasts_.items()) {
    chart["forecasts"].push_back(forecast_json(from, forecast));
  }
  for (const Residual& residual : residuals_.items()) {
    chart["residuals"].push_back({chart_time_s(residual.time, start), millionths(residual.size_m),
                                  millionths(residual.threshold_m)});
  }
  for (const auto& [alarm, pose] : alarms_) {
    chart["alarms"].push_back({chart_time_s(alarm.time, start), thousandths(pose.x_m),
                               thousandths(pose.y_m), to_string(alarm.kind),
                               thousandths(alarm.size_m)});
  }
  return chart;
}

}  // namespace navmend::report
