#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "node/channel.hpp"

namespace navmend::node {

/// Publishes the path ahead of each pose as TOPIC_forecast, and reports the alarms.
class TrackChannel final : public Channel {
 public:
  /// Sets `has_news` at each alarm.
  TrackChannel(Transport& transport, const Topic& topic, std::atomic<bool>& has_news);

  void report(Time now, io::Diagnostic& status) const override;

 private:
  void start() override;
  void push(Sample&& sample, Steady::time_point received) override;
  void publish(const track::Forecast& forecast);
  void take_alarm(const track::Alarm& alarm);

  io::Ros ros_;
  Transport::Publish publish_;
  std::atomic<bool>& has_news_;
  std::unique_ptr<engine::TrackStage> stage_;
  std::string frame_;
  Steady::time_point received_;

  mutable std::mutex mutex_;  ///< For what the lane tells report().
  std::vector<double> bounds_m_;
  std::optional<track::Alarm> alarm_;
  EventCount alarms_;
  Latencies latencies_;
};

}  // namespace navmend::node
