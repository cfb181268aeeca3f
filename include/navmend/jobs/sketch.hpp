#pragma once

#include <optional>

#include "navmend/engine/track_stage.hpp"
#include "navmend/jobs/logs.hpp"
#include "navmend/report/charts.hpp"

namespace navmend::jobs {

/// Gathers the charts of a whole log, for the reports of `check` and `repair`. It also forecasts
/// and watches the log's main track: its first stream of poses, or else of odometry, or else of
/// fixes.
class Sketch {
 public:
  explicit Sketch(const Selection& selection);

  /// Draws a scan, a fix or an IMU reading.
  void draw(const Sample& sample) { charts_.add(sample); }

  /// Takes every recorded sample.
  void follow(const Sample& sample);

  /// For Summary::charts.
  [[nodiscard]] report::Json finish();

 private:
  report::Charts charts_;
  std::optional<engine::TrackStage> track_;
};

}  // namespace navmend::jobs
