#pragma once

#include <string>

#include "navmend/engine/pose_tap.hpp"
#include "navmend/engine/stage.hpp"
#include "navmend/track/trajectory_monitor.hpp"

namespace navmend::engine {

struct TrackOptions {
  track::ForecastOptions forecast;
  track::WatchOptions watch;
  std::string wheels{};         ///< As WiringOptions::wheels, for this track alone.
  bool emits_forecasts = true;  ///< Watching alone is quicker.
};

void describe(TrackOptions& options, OptionTable& table);

/// Forecasts and watches one stream of poses, odometry or fixes (see PoseTap), from the past alone.
/// It emits each Forecast as Role::kForecast, and each Alarm as Role::kAlarm. Any other stream that
/// it is given is the wheels.
class TrackStage final : public Stage {
 public:
  /// `listeners` hear the rest of what the tracker tells. Throws as track::TrajectoryMonitor does.
  TrackStage(const StreamPtr& stream, const TrackOptions& options, Emit emit,
             track::Listeners listeners);

  void push(const Sample& sample) override;
  void finish() override { tracker_.finish(); }

  [[nodiscard]] track::TrackSummary summary() const { return tracker_.summary(); }

  /// All that it has learnt, to be saved for the next run.
  [[nodiscard]] track::Model model() const { return tracker_.model(); }

 private:
  track::Listeners emitting(track::Listeners listeners, bool forecasts);
  void emit(const StreamPtr& stream, Sample::Value value) const;

  StreamPtr forecasts_;
  StreamPtr alarms_;
  Emit emit_;
  Time log_time_;  ///< Of the latest pose, like the frame.
  std::string frame_;
  PoseTap tap_;
  track::TrajectoryMonitor tracker_;
};

}  // namespace navmend::engine
