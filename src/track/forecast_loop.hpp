#pragma once

#include <deque>

#include "navmend/track/trajectory_monitor.hpp"
#include "track/decimator.hpp"
#include "track/dejitter.hpp"
#include "track/model_state.hpp"
#include "track/pose_history.hpp"
#include "track/watch/fault_detector.hpp"

namespace navmend::track {

/// The work of a TrajectoryMonitor once the rate is known. About one pose a period is an epoch:
/// epochs are watched and learnt from, and the poses between them only get a forecast.
class ForecastLoop {
 public:
  /// The model state, the listeners and the sink must outlive it.
  ForecastLoop(ModelState& model_state, const WatchOptions& options, const Listeners& listeners,
               AlarmSink& alarms);

  /// Requires a finite x and y.
  void add(const Pose& pose);
  void add(const Odometry& wheels) { detector_.add(wheels); }
  void finish() { detector_.finish(); }

  [[nodiscard]] TrackSummary summary() const;

 private:
  /// An epoch's forecast, until its last step has passed.
  struct Pending {
    Window window;
    Prediction prediction;
    Bounds::IssuedBounds issued;
    Path truth;
    int steps_known = 0;
    bool is_clean = true;  ///< No fault has touched it.
  };

  struct LastEpoch {
    PoseHistory::StampedPose pose;
    Path path;
  };

  /// When a pose was measured, and how it follows the last.
  struct Tick {
    Time time;
    Decimator::Slot slot;
  };

  /// Empty for a pose that is skipped.
  std::optional<Tick> tick_for(const Pose& pose);
  void restart();
  void resolve_pending();
  void conclude(const Pending& pending);
  [[nodiscard]] bool watch_epoch();
  [[nodiscard]] Pending forecast();
  void tell_moves(const Window& window, bool is_clean);

  ModelState& model_;
  const Listeners& listeners_;
  Duration period_;
  Time stamp_;  ///< Of the newest pose. Forecasts and alarms bear it.
  Dejitter dejitter_;
  Decimator decimator_;
  PoseHistory history_;
  FaultDetector detector_;
  std::deque<Pending> pending_;
  std::optional<LastEpoch> last_epoch_;
  bool has_height_ = false;
  bool moves_follow_ = false;

  TrackSummary counts_;
  double error_sum_m_ = 0;
  double steady_sum_m_ = 0;
  std::size_t covered_ = 0;
};

}  // namespace navmend::track
