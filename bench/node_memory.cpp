// Replays hours of the twin through the node, as fast as it takes them, and prints its memory.
//   scripts/bench node_memory [HOURS [SCANS_PER_SECOND [METHOD]]]
// Messages are serialised as for ROS 2, but pass through memory instead of DDS.

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <ctime>
#include <fstream>

#include "../tests/support/memory_transport.hpp"
#include "navmend/node/node.hpp"
#include "navmend/twin/detail/factory_floor.hpp"
#include "navmend/twin/simulator.hpp"

namespace {

constexpr double kReportsPerHour = 4;

double resident_mb() {
  double size_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> size_pages >> resident_pages;
  return resident_pages * static_cast<double>(::sysconf(_SC_PAGESIZE)) / 1e6;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace navmend;
  twin::TwinOptions drive;
  drive.duration_s = 3600 * (argc > 1 ? std::atof(argv[1]) : 8);
  drive.scanner.rate_hz = argc > 2 ? std::atof(argv[2]) : 40;
  twin::Simulator robot(twin::factory_floor(), drive);

  test::MemoryTransport graph;
  graph.on_publish = [](const std::string& /*topic*/) { return false; };
  node::NodeOptions options;
  options.use_sim_time = true;
  options.pose_topics = {{"truth"}};
  options.defaults.repair.scan.blind = robot.blind();
  OptionTable table;
  describe(options, table);
  if (argc > 3) table.set("method", argv[3]);
  node::Node node(graph, node::plan_topics(options, graph, silent_monitor()), options);

  fmt::print("hours     scans  resident MB  CPU s\n");
  std::size_t scans = 0;
  const auto scans_per_report =
      static_cast<std::size_t>(drive.scanner.rate_hz * 3600 / kReportsPerHour);
  while (const std::optional<Sample> sample = robot.next()) {
    graph.play(*sample);
    if (sample->get<Scan>() == nullptr) continue;
    if (++scans % options.scan_queue == 0) {
      node.flush();
      node.tick();
    }
    if (scans % scans_per_report != 0) continue;
    fmt::print("{:5.2f} {:9} {:12.1f} {:6}\n",
               static_cast<double>(scans) / drive.scanner.rate_hz / 3600, scans, resident_mb(),
               std::clock() / CLOCKS_PER_SEC);
    std::fflush(stdout);
  }
  node.stop();
  for (const rosmsg::Diagnostic& status : node.diagnostics()) {
    for (const auto& [key, value] : status.values) {
      if (key == "dropped" || key == "failed")
        fmt::print("{} {}: {}\n", status.subject, key, value);
    }
  }
}
