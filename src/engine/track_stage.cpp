#include "navmend/engine/detail/track_stage.hpp"

#include <utility>

#include "navmend/data/detail/scan_placer.hpp"
#include "navmend/engine/detail/wiring.hpp"

namespace navmend::engine {

void describe(LostOptions& options, OptionTable& table) {
  table.add("map", options.map_file, "The localizer's map, in map_server format").flag("MAP.yaml");
  table.add("max_pose_error", options.max_pose_error_m, "A pose that is further off is lost")
      .within(0.2, 100)
      .flag("M");
  table.add("use_scans", options.uses_scans, "Hold the pose against the scans and the map");
}

void describe(TrackOptions& options, OptionTable& table) {
  describe(options.forecast, table);
  describe(options.watch, table);
  describe_wheels(options.wheels, table);
}

TrackStage::TrackStage(const StreamPtr& stream, const TrackOptions& options, Emit emit,
                       track::Listeners listeners)
    : checks_(added_stream(stream, Role::kChecked)),
      forecasts_(added_stream(stream, Role::kForecast)),
      alarms_(added_stream(stream, Role::kAlarm)),
      emit_(std::move(emit)),
      takes_scans_(options.lost.uses_scans && stream->kind != Kind::kFix),
      has_own_map_(options.lost.map != nullptr),
      monitor_(options.lost.max_pose_error_m,
               {[this](const Alarm& alarm) { send(alarms_, alarm); },
                [this](const PoseCheck& check) { send(checks_, check); }}),
      tracker_(options.forecast, options.watch,
               emitting(std::move(listeners), options.emits_forecasts)) {
  if (has_own_map_) monitor_.set_map(options.lost.map);
}

track::Listeners TrackStage::emitting(track::Listeners listeners, bool forecasts) {
  listeners.on_alarm = [this](const Alarm& alarm) { monitor_.add(alarm); };
  if (!forecasts) return listeners;
  listeners.on_forecast = [this](Forecast forecast) {
    for (Waypoint& step : forecast.steps) {
      if (!tap_.frame()) break;
      const LatLon place = tap_.frame()->to_global({step.x_m, step.y_m});
      step.lat_deg = place.lat_deg;
      step.lon_deg = place.lon_deg;
    }
    send(forecasts_, std::move(forecast));
  };
  return listeners;
}

void TrackStage::send(const StreamPtr& stream, Sample::Value value) const {
  emit_({stream, log_time_, std::move(value), frame_.value_or(""), {}, nullptr});
}

void TrackStage::push(const Sample& sample) {
  log_time_ = sample.log_time;
  if (sample.stream->name == alarms_->made_from->name) return push_pose(sample);
  if (const auto* wheels = sample.get<Odometry>()) return tracker_.add(*wheels);
  if (sample.get<MapUpdate>() != nullptr) {
    logged_map_ = sample;
    return use_logged_map();
  }
  if (const auto* links = sample.get<TfLinks>()) return static_links_.add(*links);
  if (const auto* match = sample.get<ScanMatch>()) match_ = *match;
  if (const auto* scan = sample.get<Scan>()) {
    scan_ = *scan;
    if (!child_frame_.empty() && sample.frame == child_frame_) scan_->base_from_scanner = Pose2{};
  }
  if (!scan_ || !match_) return;
  monitor_.add(*scan_, *match_);
  scan_.reset();
  match_.reset();
}

void TrackStage::push_pose(const Sample& sample) {
  if (!frame_) {
    const bool is_odometry =
        sample.frame.empty() ? sample.get<Odometry>() != nullptr : is_odometry_frame(sample.frame);
    if (is_odometry && !has_own_map_) monitor_.allow_drift();
  }
  frame_ = sample.frame;
  child_frame_ = sample.child_frame;
  use_logged_map();
  const std::optional<Pose> pose = tap_.take(sample);
  if (!pose) return;
  tracker_.add(*pose);
  if (takes_scans_) monitor_.add(*pose);
}

void TrackStage::use_logged_map() {
  if (!logged_map_ || !frame_ || has_own_map_) return;
  std::shared_ptr<const OccupancyGrid> grid = logged_map_->get<MapUpdate>()->grid;
  const std::string& map_frame = logged_map_->frame;
  if (map_frame != *frame_ && !map_frame.empty() && !frame_->empty()) {
    const auto link = static_links_.lookup(*frame_, map_frame, log_time_);
    if (!link) return;
    auto placed = std::make_shared<OccupancyGrid>(*grid);
    placed->map_from_grid = to_pose2(link->transform) * grid->map_from_grid;
    if (placed->map_from_grid.is_finite()) grid = std::move(placed);
  }
  monitor_.set_map(std::move(grid));
  logged_map_.reset();
}

void TrackStage::finish() {
  tracker_.finish();
  monitor_.finish();
}

track::TrackSummary TrackStage::summary() const {
  track::TrackSummary summary = tracker_.summary();
  summary.alarms = monitor_.summary().alarms;
  return summary;
}

}  // namespace navmend::engine
