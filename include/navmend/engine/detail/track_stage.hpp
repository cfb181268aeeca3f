#pragma once

#include <filesystem>
#include <string>

#include "navmend/data/detail/tf_tree.hpp"
#include "navmend/engine/detail/pose_tap.hpp"
#include "navmend/engine/detail/stage.hpp"
#include "navmend/localization/detail/pose_monitor.hpp"
#include "navmend/track/trajectory_monitor.hpp"

namespace navmend::engine {

/// How a pose is held against the scans.
struct LostOptions {
  bool uses_scans = true;
  double max_pose_error_m = 0.5;
  std::optional<std::filesystem::path> map_file{};  ///< jobs::load_map() reads it into the next.
  std::shared_ptr<const OccupancyGrid> map{};       ///< Serves instead of the log's own.
};

void describe(LostOptions& options, OptionTable& table);

struct TrackOptions {
  track::ForecastOptions forecast;
  track::WatchOptions watch;
  std::string wheels{};         ///< As WiringOptions::wheels, for this track alone.
  bool emits_forecasts = true;  ///< Watching alone is quicker.
  LostOptions lost{};
};

void describe(TrackOptions& options, OptionTable& table);

/// Forecasts and watches one stream of poses, odometry or fixes (see PoseTap), from the past alone.
/// It also takes the wheels, one scanner's masked scans with their matches, a map, and static tf.
/// It emits each Forecast as Role::kForecast, each Alarm as Role::kAlarm, and each PoseCheck as
/// Role::kChecked.
class TrackStage final : public Stage {
 public:
  /// `listeners` hear the rest of what the tracker tells. Throws as track::TrajectoryMonitor does.
  TrackStage(const StreamPtr& stream, const TrackOptions& options, Emit emit,
             track::Listeners listeners);

  void push(const Sample& sample) override;
  void finish() override;

  /// Whether it can use scans: a track of fixes cannot.
  [[nodiscard]] bool takes_scans() const { return takes_scans_; }

  /// Its alarms are counted as they were emitted, with those of the scans.
  [[nodiscard]] track::TrackSummary summary() const;
  [[nodiscard]] localization::MonitorSummary scan_summary() const { return monitor_.summary(); }

  /// All that it has learnt, to be saved for the next run.
  [[nodiscard]] track::Model model() const { return tracker_.model(); }

 private:
  track::Listeners emitting(track::Listeners listeners, bool forecasts);
  void send(const StreamPtr& stream, Sample::Value value) const;

  void push_pose(const Sample& sample);
  void use_logged_map();

  StreamPtr checks_;
  StreamPtr forecasts_;
  StreamPtr alarms_;
  Emit emit_;
  Time log_time_;                     ///< Of the latest sample.
  std::optional<std::string> frame_;  ///< Of the latest pose, like the next.
  std::string child_frame_;
  bool takes_scans_;
  bool has_own_map_;
  std::optional<Sample> logged_map_;  ///< Until it is known where it lies in the pose's frame.
  TfTree static_links_;
  std::optional<Scan> scan_;  ///< A scan and its match may come in either order.
  std::optional<ScanMatch> match_;
  localization::PoseMonitor monitor_;
  PoseTap tap_;
  track::TrajectoryMonitor tracker_;
};

}  // namespace navmend::engine
