// The time of one forecast, with its bound, its alarms and its online update.
//   scripts/bench track

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>

#include "navmend/base/random.hpp"
#include "navmend/track/training.hpp"

namespace navmend {
namespace {

using track::Method;

/// Laps of a winding 40 s loop at 10 Hz, so that the route memory fills up and is searched.
Pose pose_on_loop(int row, bool flies, Random& noise) {
  const double lap = 2 * kPi * row / 400.3;
  const double radius_m = 5 + std::sin(5 * lap);
  return {time_from_seconds(row / 10.0), noise.normal(radius_m * std::cos(lap), 0.003),
          noise.normal(radius_m * std::sin(lap), 0.003),
          flies ? noise.normal(std::sin(3 * lap), 0.003) : kNaN, wrap_angle(lap + kPi / 2)};
}

std::shared_ptr<const track::Model> trained_model(Method method) {
  track::Course course;
  track::Listeners listeners;
  listeners.on_move = [&](const track::Move& move) { course.add(move); };
  track::Tracker tracker({}, {}, listeners);
  Random noise(2);
  for (int row = 0; row < 700; ++row) tracker.add(pose_on_loop(row, false, noise));
  const track::Shape shape{method, 10, 5, 10};
  if (method != Method::kMmp)
    return std::make_shared<track::Model>(train_learner(course, shape, {}));
  const track::Ensemble ensemble(course, shape, {});
  const pareto::Front front = ensemble.front(pareto::Optimizer::kNsga3);
  return std::make_shared<track::Model>(
      ensemble.model(front[select(pareto::Selector::kVikor, front)]));
}

void forecast(benchmark::State& state, Method method, bool flies) {
  track::ForecastOptions options;
  options.method = method;
  if (needs_training(method)) options.model = trained_model(method);
  track::Listeners listeners;
  listeners.on_forecast = [](const track::Forecast& made) { benchmark::DoNotOptimize(made); };
  track::Tracker tracker(options, {}, listeners);

  Random noise(1);
  std::vector<double> times_us;
  for ([[maybe_unused]] const auto iteration : state) {
    const Pose pose = pose_on_loop(static_cast<int>(times_us.size()), flies, noise);
    const auto start = std::chrono::steady_clock::now();
    tracker.add(pose);
    const std::chrono::duration<double, std::micro> taken =
        std::chrono::steady_clock::now() - start;
    times_us.push_back(taken.count());
  }
  std::sort(times_us.begin(), times_us.end());
  state.counters["p99_us"] = times_us[times_us.size() * 99 / 100];
}

}  // namespace
}  // namespace navmend

int main(int argc, char** argv) {
  constexpr int kHourAt10Hz = 36'000;
  for (const auto& [name, method] :
       navmend::track::named<navmend::Method>(navmend::track::kMethodNames)) {
    for (const bool flies : {false, true}) {
      const std::string title = name + (flies ? "/3D" : "/2D");
      benchmark::RegisterBenchmark(title.c_str(), navmend::forecast, method, flies)
          ->Iterations(kHourAt10Hz)
          ->Unit(benchmark::kMicrosecond);
    }
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
