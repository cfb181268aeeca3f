#include "navmend/track/trajectory_monitor.hpp"

#include <fmt/core.h>

#include <variant>

#include "navmend/base/error.hpp"
#include "track/forecast_loop.hpp"
#include "track/watch/outage_detector.hpp"

namespace navmend::track {
namespace {

template <class Value>
void require_same(const char* flag, const std::optional<Value>& asked, Value in_model) {
  if (!asked || *asked == in_model) return;
  throw UsageError(fmt::format("{} is {}, but the model has {}", flag, *asked, in_model),
                   fmt::format("leave {} out, or train a model with it", flag));
}

ModelState model_state_for(const ForecastOptions& options) {
  if (!options.model && options.model_file.empty()) {
    const Shape shape = shape_of(options);
    if (!needs_training(shape.method)) return ModelState(shape);
    throw UsageError(
        fmt::format("the method {} needs a model", to_string(shape.method)),
        fmt::format(
            "make one with `navmend train track LOG --method {} -o MODEL`, and pass --model",
            to_string(shape.method)));
  }
  ModelState model_state = options.model ? ModelState::unpack(*options.model)
                                         : ModelState::unpack(Model::load(options.model_file));
  Shape& shape = model_state.shape;
  if (shape.rate_hz == 0) shape.rate_hz = options.rate_hz.value_or(0);
  if (options.method) {
    require_same<std::string_view>("--method", to_string(*options.method), to_string(shape.method));
  }
  require_same("--history", options.history, shape.history);
  require_same("--horizon", options.horizon, shape.horizon);
  require_same("--rate", options.rate_hz, shape.rate_hz);
  return model_state;
}

}  // namespace

struct TrajectoryMonitor::State {
  State(const ForecastOptions& forecast, const WatchOptions& to_watch, Listeners to_tell)
      : model_state(model_state_for(forecast)),
        watch(to_watch),
        listeners(std::move(to_tell)),
        alarms(listeners.on_alarm),
        outages(alarms) {
    if (model_state.shape.rate_hz > 0) start();
  }

  void hold(const Pose& pose) {
    constexpr std::size_t kMostHeld = 4096;
    const double interval_s = to_seconds(pose.time) - to_seconds(latest.value_or(pose.time));
    if (interval_s > 0) intervals_s.push_back(interval_s);
    latest = pose.time;
    held.emplace_back(pose);
    if (shows_rate(intervals_s) || ++held_poses >= kMostHeld) start();
  }

  void hold(const Odometry& wheels) {
    constexpr std::size_t kMostHeld = 50'000;
    if (!held.empty() && held.size() < kMostHeld) held.emplace_back(wheels);
  }

  void start() {
    if (model_state.shape.rate_hz == 0) model_state.shape.rate_hz = natural_rate_hz(intervals_s);
    loop.emplace(model_state, watch, listeners, alarms);
    for (const auto& sample : std::exchange(held, {})) {
      std::visit([this](const auto& value) { loop->add(value); }, sample);
    }
  }

  ModelState model_state;
  WatchOptions watch;
  Listeners listeners;
  AlarmSink alarms;
  OutageDetector outages;
  std::optional<ForecastLoop> loop;
  std::size_t unusable = 0;

  std::vector<std::variant<Pose, Odometry>> held;  ///< Until the rate is known.
  std::size_t held_poses = 0;
  std::vector<double> intervals_s;
  std::optional<Time> latest;
};

TrajectoryMonitor::TrajectoryMonitor(const ForecastOptions& forecast, const WatchOptions& watch,
                                     Listeners listeners)
    : state_(std::make_unique<State>(forecast, watch, std::move(listeners))) {}
TrajectoryMonitor::~TrajectoryMonitor() = default;
TrajectoryMonitor::TrajectoryMonitor(TrajectoryMonitor&&) noexcept = default;
TrajectoryMonitor& TrajectoryMonitor::operator=(TrajectoryMonitor&&) noexcept = default;

void TrajectoryMonitor::add(const Pose& pose) {
  state_->outages.add(pose);
  if (!is_position(pose)) {
    ++state_->unusable;
  } else if (state_->loop) {
    state_->loop->add(pose);
  } else {
    state_->hold(pose);
  }
}

void TrajectoryMonitor::add(const Odometry& wheels) {
  state_->loop ? state_->loop->add(wheels) : state_->hold(wheels);
  state_->outages.add(wheels);
}

void TrajectoryMonitor::finish() {
  if (!state_->loop && !state_->held.empty()) state_->start();
  if (state_->loop) state_->loop->finish();
  state_->outages.close(std::nullopt);
}

TrackSummary TrajectoryMonitor::summary() const {
  TrackSummary summary = state_->loop ? state_->loop->summary() : TrackSummary{};
  summary.shape = state_->model_state.shape;
  summary.alarms = state_->alarms.counts();
  if (summary.used_wheels) summary.least.silent_m = state_->outages.least_way_m();
  summary.skipped += state_->unusable;
  return summary;
}

Model TrajectoryMonitor::model() const { return state_->model_state.pack(); }

}  // namespace navmend::track
