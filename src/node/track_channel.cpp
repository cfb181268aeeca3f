#include "node/track_channel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace navmend::node {
namespace {

/// ROS allows no colon in a topic, so "/tf:map:base_link" gives "tf_map_base_link_forecast".
std::string forecast_topic(const Topic& topic) {
  std::string name = topic.name + "_forecast";
  if (!topic.chain) return name;
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name.substr(1);
}

}  // namespace

TrackChannel::TrackChannel(Transport& transport, const Topic& topic,
                           const engine::WiringOptions& wiring, std::atomic<bool>& has_news)
    : Channel(topic, wiring, {Aid::kWheels}),
      ros_(transport.ros()),
      publish_(
          transport.advertise(transport.resolve(forecast_topic(topic)), rosmsg::path_type(ros_))),
      has_news_(has_news) {
  start();
}

void TrackChannel::wire(engine::Engine& engine) {
  engine.follow(stream(), topic().options.track);
  const std::lock_guard lock(mutex());
  alarm_.reset();
}

void TrackChannel::publish(const Sample& made, Steady::time_point received) {
  if (const Alarm* alarm = made.get<Alarm>()) {
    const std::lock_guard lock(mutex());
    alarms_.add(alarm->is_settled ? 0 : 1);
    alarm_ = *alarm;
    has_news_ = true;
    return;
  }
  const Forecast& forecast = *made.get<Forecast>();
  std::vector<Pose> poses;
  std::vector<double> bounds_m;
  Time time = forecast.time;
  for (const Waypoint& step : forecast.steps) {
    time += forecast.period;
    poses.push_back({time, step.x_m, step.y_m, step.z_m, /*yaw_rad=*/0});
    bounds_m.push_back(step.bound_m);
  }
  publish_(rosmsg::encode_path(poses, made.frame, forecast.time, ros_));

  const std::lock_guard lock(mutex());
  latencies_.add(Steady::now() - received);
  bounds_m_ = std::move(bounds_m);
}

void TrackChannel::report_work(Time /*now*/, rosmsg::Diagnostic& status) const {
  status.values.emplace_back("alarms", std::to_string(alarms_.total()));
  if (alarm_) {
    if (!alarm_->is_settled || alarms_.is_recent()) {
      status.say(Level::kError, fmt::format("alarm: {}", to_string(alarm_->kind)));
    }
    status.values.emplace_back("alarm_kind", to_string(alarm_->kind));
    status.values.emplace_back("alarm_size_m", figure(alarm_->size_m));
    status.values.emplace_back("alarm_time_s", figure(to_seconds(alarm_->time)));
  }
  status.values.emplace_back("bounds_m", fmt::format("{:.3f}", fmt::join(bounds_m_, ",")));
  latencies_.report("forecast", status);
}

}  // namespace navmend::node
