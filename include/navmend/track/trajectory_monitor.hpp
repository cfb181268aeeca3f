// Forecasts one stream of poses and raises alarms on it, from the past alone and in bounded memory.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>

#include "navmend/core/motion.hpp"
#include "navmend/track/detail/events.hpp"
#include "navmend/track/detail/model.hpp"

namespace navmend::track {

/// One period's way along x, y and z, with jumps taken out.
struct Move {
  std::array<double, 3> way_m{};
  bool follows_last = false;  ///< False after a hole or a fault.
};

/// Any may be empty. They are called from within the TrajectoryMonitor's add() and finish().
struct Listeners {
  std::function<void(const Forecast&)> on_forecast;  ///< For every pose that is not skipped.
  std::function<void(const Alarm&)> on_alarm;
  std::function<void(const Outcome&)> on_outcome;  ///< For about one forecast a period.
  std::function<void(const Move&)> on_move;

  /// How far a pose lay from where it was expected, and the distance that would make it a jump.
  std::function<void(Time, double residual_m, double threshold_m)> on_residual;
};

/// The least faults that would have raised an alarm. NaN for one that could not be seen at all.
struct Sensitivity {
  double jump_m = kNaN;         ///< At the end,
  double widest_jump_m = kNaN;  ///< and when the threshold was at its widest, as at the start.
  double drift_m = kNaN;        ///< From the wheels, when the robot last drove,
  double drift_s = kNaN;        ///< within this time.
  double silent_m = kNaN;       ///< Of the wheels' way without a pose,
  double stuck_m = kNaN;        ///< and with a pose that stays in one place.
};

struct TrackSummary {
  Shape shape;
  std::size_t poses = 0;
  std::size_t skipped = 0;  ///< Not finite, or not after the pose before.
  std::size_t holes = 0;
  double duration_s = 0;  ///< Without the holes.
  std::size_t outcomes = 0;
  double mean_error_m = kNaN;    ///< Over all steps of the outcomes,
  double steady_error_m = kNaN;  ///< that of constant velocity,
  double coverage = kNaN;        ///< and the share that lay within their bounds.
  std::array<std::size_t, kAlarmKindNames.size()> alarms{};
  bool used_wheels = false;
  Sensitivity least;
  double baseline_s = 0;  ///< The driving that the alarm thresholds rest on, with the model's.
  double needed_s = 0;    ///< How much of that it takes to vouch for the false-alarm rate.
};

/// Forecasts and watches one stream of poses, seeing only the past, in bounded memory.
///
/// Each pose's history is resampled backwards from it, so stamps may be irregular. A hole in time,
/// or a step far back, starts the history anew. Unless the options or the model give the rate, the
/// first ten to forty poses are held back to find it.
class TrajectoryMonitor {
 public:
  /// Throws InputError for a bad model file, and UsageError for options that contradict the model
  /// or need one.
  TrajectoryMonitor(const ForecastOptions& forecast, const WatchOptions& watch,
                    Listeners listeners);
  ~TrajectoryMonitor();
  TrajectoryMonitor(TrajectoryMonitor&&) noexcept;
  TrajectoryMonitor& operator=(TrajectoryMonitor&&) noexcept;

  void add(const Pose& pose);

  /// Wheel odometry of the same robot, on the same clock. It may raise an alarm too.
  void add(const Odometry& wheels);

  /// Settles open alarms, and deals with poses that were held back.
  void finish();

  [[nodiscard]] TrackSummary summary() const;

  /// What it knew at the start, and has learnt since.
  [[nodiscard]] Model model() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace navmend::track
