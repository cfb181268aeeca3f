// Fits the weights from which the map filler's logistic models start, and rewrites the numbers in
// src/lidar/fill/weights.cpp.
//   scripts/bench fill_weights [LOG...]
// It uses three drives of the twin, and each scan stream of the logs. Every drive is filled with a
// third of its view hidden, and learns from its own trials. The mean of what the drives have learnt
// starts the next round. The first round starts from zero, so the old numbers play no part.

#include <fmt/core.h>

#include <fstream>
#include <map>
#include <regex>

#include "../src/lidar/fill/weights.hpp"
#include "navmend/data/detail/scan_placer.hpp"
#include "navmend/eval/detail/hiding.hpp"
#include "navmend/io/log.hpp"
#include "navmend/lidar/detail/map_filler.hpp"
#include "navmend/twin/detail/factory_floor.hpp"
#include "navmend/twin/simulator.hpp"

namespace {

using namespace navmend;
using lidar::FillWeights;

constexpr std::size_t kMostScans = 1000;

const std::map<std::string, FillWeights::Vector FillWeights::*> kModels = {
    {"surface", &FillWeights::surface},   {"guess", &FillWeights::guess},
    {"interval", &FillWeights::interval}, {"far_off", &FillWeights::far_off},
    {"too_far", &FillWeights::too_far},   {"no_return", &FillWeights::no_return}};

struct Drive {
  std::vector<Scan> scans;
  lidar::FillOptions options;
};

/// Adds a drive for each scan stream that `read` gives.
template <class Read>
void add_drives(const Read& read, const lidar::FillOptions& options, std::vector<Drive>& drives) {
  std::map<std::string, std::vector<Scan>> streams;
  ScanPlacer placer({});
  read([&](Sample&& recorded) {
    placer.push(std::move(recorded), "");
    while (const std::optional<Sample> sample = placer.pop()) {
      const Scan* scan = sample->get<Scan>();
      if (scan == nullptr || streams[sample->stream->name].size() == kMostScans) continue;
      streams[sample->stream->name].push_back(
          eval::Hiding{eval::wheel_sectors(scan->fan(), {}), {}}.masked(*scan));
    }
  });
  for (auto& [name, scans] : streams) drives.push_back({std::move(scans), options});
}

/// Among people, and with a prior map if the seed is odd.
void add_twin_drive(std::uint64_t seed, std::vector<Drive>& drives) {
  twin::TwinOptions options;
  options.seed = seed;
  options.people = 3;
  options.scanner.beams = 360;
  options.scanner.occluders = twin::Occluders::kNone;
  lidar::FillOptions fill;
  if (seed % 2 == 1) fill.map = std::make_shared<OccupancyGrid>(twin::factory_floor());
  twin::Simulator robot(twin::factory_floor(), options);
  const auto read = [&](const auto& take) {
    while (std::optional<Sample> sample = robot.next()) take(std::move(*sample));
  };
  add_drives(read, fill, drives);
}

/// A weight that a drive leaves as it was, such as the prior map's, is no part of the mean.
FillWeights refit(const FillWeights& start, const std::vector<Drive>& drives) {
  FillWeights changes{};
  FillWeights counts{};
  for (const Drive& drive : drives) {
    lidar::MapFiller filler(drive.options, /*causal=*/true);
    filler.set_weights(start);
    for (const Scan& scan : drive.scans) {
      filler.push(scan);
      filler.pop();
    }
    const FillWeights learnt = filler.weights();
    for (const auto& [name, model] : kModels) {
      for (std::size_t i = 0; i < start.surface.size(); ++i) {
        const float change = (learnt.*model)[i] - (start.*model)[i];
        (changes.*model)[i] += change;
        (counts.*model)[i] += change != 0 ? 1 : 0;
      }
    }
  }
  FillWeights mean = start;
  for (const auto& [name, model] : kModels) {
    for (std::size_t i = 0; i < start.surface.size(); ++i) {
      (mean.*model)[i] += (changes.*model)[i] / std::max((counts.*model)[i], 1.0F);
    }
  }
  return mean;
}

/// The file lists each model's weights in the order of their features.
void rewrite(const char* file, const FillWeights& weights) {
  const std::regex assignment(R"((\s*w\.(\w+)\[.*\] = ).*)");
  std::map<std::string, std::size_t> next;
  std::string text;
  std::ifstream source(file);
  if (!source) throw std::runtime_error(fmt::format("{} cannot be read", file));
  for (std::string line; std::getline(source, line); text += line + '\n') {
    std::smatch parts;
    if (!std::regex_match(line, parts, assignment)) continue;
    line = fmt::format("{}{:.2f}F;", parts.str(1),
                       (weights.*kModels.at(parts[2])).at(next[parts[2]]++));
  }
  std::ofstream(file) << text;
}

}  // namespace

int main(int argc, char** argv) try {
  constexpr int kRounds = 4;
  std::vector<Drive> drives;
  for (const std::uint64_t seed : {1, 2, 3}) add_twin_drive(seed, drives);
  for (int i = 1; i < argc; ++i) {
    const io::Log log({argv[i]}, {}, silent_monitor());
    add_drives([&](const auto& take) { log.read("Reading", {}, take); }, {}, drives);
  }
  FillWeights weights{};
  for (int round = 0; round < kRounds; ++round) weights = refit(weights, drives);
  rewrite("src/lidar/fill/weights.cpp", weights);
  fmt::print("Fitted on {} drives\n", drives.size());
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
