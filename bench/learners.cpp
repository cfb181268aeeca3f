// The scan learners at their defaults, on a drive of the twin that is as large as the paper's data:
// 30,200 scans of 720 beams, a third of them blind.
//   train/NAME       calibrating and fitting, with the process's peak memory
//   fit/NAME/THREADS one fit, for the gain from a second thread
//   fill/NAME        one scan of another drive, with its bounds

#include <benchmark/benchmark.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <fstream>

#include "navmend/learn/regressor.hpp"
#include "navmend/lidar/scan_model.hpp"
#include "navmend/twin/factory_floor.hpp"
#include "navmend/twin/simulator.hpp"

namespace navmend {
namespace {

constexpr int kPaperScans = 30'200;
const Sectors kBlind = {{-150, -120.5}, {-60, -30.5}, {30, 59.5}, {120, 149.5}};

std::vector<Scan> drive(int count, std::uint64_t seed) {
  twin::TwinOptions options;
  options.duration_s = count / options.scanner.rate_hz;
  options.scanner.occluders = twin::Occluders::kNone;
  options.seed = seed;
  twin::Simulator simulator(twin::factory_floor(), options);
  std::vector<Scan> scans;
  while (std::optional<Sample> sample = simulator.next()) {
    if (Scan* scan = sample->get<Scan>()) scans.push_back(std::move(*scan));
  }
  return scans;
}

const std::vector<Scan>& paper_drive() {
  static const std::vector<Scan> scans = drive(kPaperScans, 1);
  return scans;
}

/// Linux's high-water mark of resident memory, which this also resets.
double take_peak_mb() {
  std::ifstream status("/proc/self/status");
  double peak_kb = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> peak_kb;
  }
  std::ofstream("/proc/self/clear_refs") << "5";
  return peak_kb * 1024 / 1e6;
}

std::shared_ptr<const lidar::ScanModel> latest_model;

void train_latest(learn::Method method) {
  latest_model.reset();
  lidar::TrainingScans scans("the twin", paper_drive().front().fan());
  for (const Scan& scan : paper_drive()) scans.add(scan);
  latest_model = lidar::ScanModel::train(std::move(scans), kBlind, {method, {}});
}

void train(benchmark::State& state, learn::Method method) {
  paper_drive();
  latest_model.reset();
  take_peak_mb();
  while (state.KeepRunning()) train_latest(method);
  state.counters["model_MB"] = static_cast<double>(latest_model->to_bytes().size()) / 1e6;
  state.counters["peak_MB"] = take_peak_mb();
}

void fill(benchmark::State& state, learn::Method method) {
  static const std::vector<Scan> fresh = drive(3000, 2);
  if (!latest_model || latest_model->method() != method) train_latest(method);
  const BeamMask mask = mask_of(kBlind, fresh.front().fan());
  std::vector<double> times_s;
  while (state.KeepRunning()) {
    Scan scan = lidar::with_blind_beams(fresh[times_s.size() % fresh.size()], mask);
    const auto start = std::chrono::steady_clock::now();
    latest_model->fill(scan);
    times_s.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    state.SetIterationTime(times_s.back());
  }
  std::sort(times_s.begin(), times_s.end());
  state.counters["p99_us"] = times_s[times_s.size() * 99 / 100] * 1e6;
}

void fit(benchmark::State& state, learn::Method method) {
  const Scan& first = paper_drive().front();
  const BeamMask mask = mask_of(kBlind, first.fan());
  const auto hidden = static_cast<std::size_t>(std::count(mask.begin(), mask.end(), 1));
  learn::Matrix inputs(paper_drive().size(), mask.size() - hidden);
  learn::Matrix targets(paper_drive().size(), hidden);
  float* next[] = {inputs.row(0), targets.row(0)};
  for (const Scan& scan : paper_drive()) {
    for (std::size_t beam = 0; beam < mask.size(); ++beam) {
      *next[mask[beam]]++ = std::min(scan.range_max_m, scan.range_m(beam));
    }
  }
  learn::LearnerOptions options;
  options.n_estimators =
      method == learn::Method::kForest || method == learn::Method::kBoost ? 30 : 6;
  tbb::task_arena threads(static_cast<int>(state.range(0)));
  while (state.KeepRunning()) {
    threads.execute([&] { learn::fit(method, {inputs.view(), targets.view()}, options); });
  }
}

}  // namespace
}  // namespace navmend

int main(int argc, char** argv) {
  for (const auto& [name, method] : navmend::learn::methods()) {
    benchmark::RegisterBenchmark(("train/" + name).c_str(), navmend::train, method)
        ->Iterations(1)
        ->UseRealTime()
        ->MeasureProcessCPUTime()
        ->Unit(benchmark::kSecond);
    benchmark::RegisterBenchmark(("fill/" + name).c_str(), navmend::fill, method)
        ->Iterations(3000)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  }
  for (const auto& [name, method] : navmend::learn::methods()) {
    benchmark::RegisterBenchmark(("fit/" + name).c_str(), navmend::fit, method)
        ->DenseRange(1, 2)
        ->UseRealTime()
        ->MeasureProcessCPUTime()
        ->Unit(benchmark::kMillisecond);
  }
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
}
