#pragma once

#include <atomic>
#include <map>
#include <optional>
#include <string>

#include "node/channel.hpp"

namespace navmend::node {

/// Publishes the path ahead of each pose as TOPIC_forecast, and how the pose stands against the
/// scans as TOPIC_fit and TOPIC_lost. It reports the alarms.
class TrackChannel final : public Channel {
 public:
  /// Sets `has_news` at each alarm.
  TrackChannel(Transport& transport, const Topic& topic, const engine::WiringOptions& wiring,
               std::atomic<bool>& has_news);

 private:
  void wire(engine::Engine& engine) override;
  void publish(const Sample& made, Steady::time_point received) override;
  void publish(const PoseCheck& check);
  void report_work(Time now, rosmsg::Diagnostic& status) const override;

  rosmsg::Ros ros_;
  Transport::Publish publish_;
  Transport::Publish publish_fit_;
  Transport::Publish publish_lost_;
  std::atomic<bool>& has_news_;

  // What the lane tells report().
  std::vector<double> bounds_m_;
  std::optional<track::Alarm> alarm_;
  std::map<int, Alarm> open_alarms_;  ///< By number.
  std::optional<PoseCheck> check_;
  EventCount alarms_;
  Latencies latencies_;
};

}  // namespace navmend::node
