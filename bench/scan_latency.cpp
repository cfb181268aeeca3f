// The causal map filler's time per scan and its memory, on one thread, over a simulated drive.
//   scripts/bench scan_latency [HOURS]
// The twin's robot tours the factory floor among five people, with a third of its view hidden.

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <ctime>

#include "navmend/base/detail/text.hpp"
#include "navmend/data/detail/scan_placer.hpp"
#include "navmend/lidar/detail/map_filler.hpp"
#include "navmend/twin/detail/factory_floor.hpp"
#include "navmend/twin/simulator.hpp"

namespace {

using namespace navmend;

double processor_ms() { return 1000 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

double peak_mb() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

void report(std::vector<float> times_ms, const lidar::FillerRecord& record) {
  std::sort(times_ms.begin(), times_ms.end());
  fmt::print(
      "{:7} scans, {} lost: median {:.2f} ms, 99th percentile {:.2f} ms, longest {:.0f} ms; {:.0f} "
      "MB\n",
      times_ms.size(), record.lost_scans, times_ms[times_ms.size() / 2],
      times_ms[times_ms.size() * 99 / 100], times_ms.back(), peak_mb());
  std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) {
  constexpr std::size_t kScansPerHour = 36'000;
  twin::TwinOptions options;
  options.duration_s = 3600 * parse_number(argc > 1 ? argv[1] : "").value_or(0.25);
  options.people = 5;
  twin::Simulator robot(twin::factory_floor(), options);
  const Sectors blind = robot.blind();

  ScanPlacer placer({});
  lidar::MapFiller filler({}, true);
  std::vector<float> times_ms;
  while (std::optional<Sample> recorded = robot.next()) {
    placer.push(std::move(*recorded), "/odom");
    const std::optional<Sample> placed = placer.pop();
    const Scan* scan = placed ? placed->get<Scan>() : nullptr;
    if (scan == nullptr) continue;
    Scan masked = lidar::with_blind_beams(*scan, mask_of(blind, scan->fan()));
    const double start_ms = processor_ms();
    filler.push(std::move(masked));
    filler.pop();
    times_ms.push_back(static_cast<float>(processor_ms() - start_ms));
    if (times_ms.size() % kScansPerHour == 0) report(times_ms, filler.record());
  }
  if (times_ms.size() % kScansPerHour != 0) report(times_ms, filler.record());
}
