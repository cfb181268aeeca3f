#include "navmend/engine/track_stage.hpp"

#include "navmend/engine/wiring.hpp"

namespace navmend::engine {

void describe(TrackOptions& options, OptionTable& table) {
  describe(options.forecast, table);
  describe(options.watch, table);
  describe_wheels(options.wheels, table);
}

TrackStage::TrackStage(const StreamPtr& stream, const TrackOptions& options, Emit emit,
                       track::Listeners listeners)
    : forecasts_(added_stream(stream, Role::kForecast)),
      alarms_(added_stream(stream, Role::kAlarm)),
      emit_(std::move(emit)),
      tracker_(options.forecast, options.watch,
               emitting(std::move(listeners), options.emits_forecasts)) {}

track::Listeners TrackStage::emitting(track::Listeners listeners, bool forecasts) {
  listeners.on_alarm = [this](const Alarm& alarm) { emit(alarms_, alarm); };
  if (!forecasts) return listeners;
  listeners.on_forecast = [this](Forecast forecast) {
    for (Waypoint& step : forecast.steps) {
      if (!tap_.frame()) break;
      const LatLon place = tap_.frame()->to_global({step.x_m, step.y_m});
      step.lat_deg = place.lat_deg;
      step.lon_deg = place.lon_deg;
    }
    emit(forecasts_, std::move(forecast));
  };
  return listeners;
}

void TrackStage::emit(const StreamPtr& stream, Sample::Value value) const {
  emit_({stream, log_time_, std::move(value), frame_, {}, nullptr});
}

void TrackStage::push(const Sample& sample) {
  if (sample.stream->name != alarms_->made_from->name) return tracker_.add(*sample.get<Odometry>());
  log_time_ = sample.log_time;
  frame_ = sample.frame;
  if (const std::optional<Pose> pose = tap_.take(sample)) tracker_.add(*pose);
}

}  // namespace navmend::engine
