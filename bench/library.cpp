// The C++ side of scripts/bench: makes one call of the library, and prints its cost as JSON.
//   library CALL [FILE] [-o OUTPUT] [--set=NAME=VALUE...]
// CALL is a command, such as "train scan", or one of kCalls. Those time only the part that they
// name: logs and models are read beforehand.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>

#include "../tests/support/dtlz2.hpp"
#include "navmend/engine/engine.hpp"
#include "navmend/io/log.hpp"
#include "navmend/jobs/detail/scan_files.hpp"
#include "navmend/learn/detail/arma.hpp"

namespace navmend {
namespace {

using Clock = std::chrono::steady_clock;

struct Request {
  std::string call;
  jobs::Files files;
  std::map<std::string, std::string> options;

  [[nodiscard]] Settings settings(OptionTable known) const {
    Settings settings;
    for (const auto& [name, value] : options) settings.set(name, value, known);
    return settings;
  }

  template <class Options>
  [[nodiscard]] Options read() const {
    OptionTable known;
    known.add_defaults<Options>();
    return settings(std::move(known)).read<Options>();
  }

  [[nodiscard]] int number(const std::string& name) const { return std::stoi(options.at(name)); }
};

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

report::Json cost_of(const std::function<void()>& call) {
  const std::clock_t start_cpu = std::clock();
  const Clock::time_point start = Clock::now();
  call();
  const double wall_s = seconds_since(start);
  const auto ticks = static_cast<double>(std::max<std::clock_t>(std::clock() - start_cpu, 1));
  return {{"wall_s", wall_s}, {"cpu_s", ticks / CLOCKS_PER_SEC}};
}

void read_log(const Request& request, const std::function<void(Sample&&)>& take) {
  const io::Log log(request.files.inputs, {}, silent_monitor());
  log.read("Reading", {/*values=*/true, /*raw=*/false}, take);
}

std::vector<Sample> samples_of(const Request& request) {
  std::vector<Sample> samples;
  read_log(request, [&](Sample&& sample) { samples.push_back(std::move(sample)); });
  return samples;
}

/// The cost of pushing all samples, with a note of the time that each of `kind` took.
report::Json streaming_cost(std::vector<Sample> samples, Kind kind,
                            const std::function<void(Sample&&)>& push) {
  std::vector<double> times_us;
  times_us.reserve(samples.size());
  report::Json cost = cost_of([&] {
    for (Sample& sample : samples) {
      const bool counts = sample.stream->kind == kind;
      const Clock::time_point start = Clock::now();
      push(std::move(sample));
      if (counts) times_us.push_back(1e6 * seconds_since(start));
    }
  });
  std::sort(times_us.begin(), times_us.end());
  const auto rounded = [&](std::size_t percentile) {
    const double time_us = times_us.at(times_us.size() * percentile / 100);
    return fmt::format("{:.{}f}", time_us, time_us < 10 ? 1 : 0);
  };
  cost["note"] = fmt::format("median {} µs, p99 {}", rounded(50), rounded(99));
  return cost;
}

report::Json read_cost(const Request& request) {
  return cost_of([&] { read_log(request, [](Sample&& /*sample*/) {}); });
}

template <Kind kKind>
report::Json engine_cost(const Request& request) {
  auto options = request.read<engine::EngineOptions>();
  options.causal = true;
  jobs::load_scan_files(options.defaults.scan, silent_monitor());
  engine::Engine engine(options, [](Sample&& /*made*/) {});
  return streaming_cost(samples_of(request), kKind,
                        [&](Sample&& sample) { engine.push(std::move(sample)); });
}

report::Json tracker_cost(const Request& request) {
  track::Listeners listeners;
  listeners.on_forecast = [](const track::Forecast& /*made*/) {};
  track::TrajectoryMonitor tracker(request.read<track::ForecastOptions>(), {}, listeners);
  return streaming_cost(samples_of(request), Kind::kPose,
                        [&](Sample&& sample) { tracker.add(*sample.get<Pose>()); });
}

/// Fits the moves of a track along x. The note is the mean error one step ahead.
report::Json arma_cost(const Request& request) {
  constexpr std::ptrdiff_t kPastMoves = 100;  // After which a wrong start has died out.
  const std::vector<Sample> poses = samples_of(request);
  learn::Stretches series(1);
  std::vector<double>& moves_m = series[0];
  for (std::size_t i = 1; i < poses.size(); ++i) {
    moves_m.push_back(poses[i].get<Pose>()->x_m - poses[i - 1].get<Pose>()->x_m);
  }
  learn::Arma model;
  report::Json cost = cost_of([&] {
    model = learn::Arma::fit(series, request.number("ar_order"), request.number("ma_order"));
  });
  double sum_m = 0;
  for (auto next = moves_m.begin() + kPastMoves; next < moves_m.end(); ++next) {
    sum_m += std::abs(model.forecast({next - kPastMoves, next}, 1)[0] - *next);
  }
  cost["note"] = fmt::format("error {:.2f} mm",
                             1000 * sum_m / static_cast<double>(moves_m.size() - kPastMoves));
  return cost;
}

report::Json optimizer_cost(const Request& request) {
  const auto& names = pareto::kOptimizerNames;
  const auto optimizer = static_cast<pareto::Optimizer>(
      std::find(names.begin(), names.end(), request.options.at("optimizer")) - names.begin());
  pareto::SearchOptions options;
  options.generations = request.number("generations");
  pareto::Front front;
  report::Json cost = cost_of([&] { front = optimize(optimizer, pareto::dtlz2(), options); });
  cost["note"] = fmt::format("IGD {:.1e}", igd(front, pareto::dtlz2_targets()));
  return cost;
}

constexpr std::pair<std::string_view, report::Json (*)(const Request&)> kCalls[] = {
    {"read", read_cost},
    {"push scans", engine_cost<Kind::kScan>},
    {"push fixes", engine_cost<Kind::kFix>},
    {"push poses", tracker_cost},
    {"fit arma", arma_cost},
    {"optimize", optimizer_cost},
};

report::Json answer(const Request& request) {
  for (const auto& [name, cost] : kCalls) {
    if (name == request.call) return cost(request);
  }
  for (const jobs::Command& command : jobs::commands()) {
    if (command.name != request.call) continue;
    const Settings settings = request.settings(jobs::options_of(command));
    return cost_of([&] { jobs::run(command, request.files, settings, silent_monitor()); });
  }
  throw UsageError(fmt::format("there is no call '{}'", request.call));
}

Request parse_request(const std::vector<std::string>& words) {
  constexpr std::string_view kSet = "--set=";
  Request request{words.at(0), {}, {}};
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i] == "-o") {
      request.files.output = words.at(++i);
    } else if (words[i].rfind(kSet, 0) == 0) {
      const std::string setting = words[i].substr(kSet.size());
      const std::size_t equals = setting.find('=');
      request.options[setting.substr(0, equals)] = setting.substr(equals + 1);
    } else {
      request.files.inputs.emplace_back(words[i]);
    }
  }
  return request;
}

}  // namespace
}  // namespace navmend

int main(int argc, char** argv) {
  try {
    std::puts(navmend::answer(navmend::parse_request({argv + 1, argv + argc})).dump().c_str());
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
