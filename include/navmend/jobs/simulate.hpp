#pragma once

#include "navmend/io/output.hpp"
#include "navmend/jobs/logs.hpp"
#include "navmend/twin/options.hpp"

namespace navmend::jobs {

struct SimulateOptions {
  twin::TwinOptions twin;
  /// A log whose velocity commands, or else whose odometry's speeds, drive the robot.
  std::filesystem::path commands_file;
  std::string commands_stream;  ///< Picks among several in that log.
  std::string stream;           ///< What a format that holds one stream gets.
  io::ReadOptions read;
  io::WriteOptions write;
};

void describe(SimulateOptions& options, OptionTable& table);

/// Drives a robot through the map that is the input, or through the built-in factory floor, and
/// records its sensors.
report::Summary simulate(const Files& files, const SimulateOptions& options,
                         Monitor& monitor = silent_monitor());

Command simulate_command();

}  // namespace navmend::jobs
