// `navmend simulate` as a function. It throws navmend::Error. Files::output appears whole or not at
// all.
#pragma once

#include "navmend/io/output.hpp"
#include "navmend/jobs/detail/logs.hpp"
#include "navmend/twin/detail/options.hpp"

namespace navmend::jobs {

struct SimulateOptions {
  enum class Site : std::uint8_t { kFactory, kCorridors };

  twin::TwinOptions twin;
  Site site = Site::kFactory;      ///< Serves where the input gives no map.
  std::filesystem::path save_map;  ///< Gets the localizer's map.
  /// A log whose velocity commands, or else whose odometry's speeds, drive the robot.
  std::filesystem::path commands_file;
  std::string commands_stream;  ///< Picks among several in that log.
  std::string stream;           ///< What a format that holds one stream gets.
  io::ReadOptions read;
  io::WriteOptions write;
};

void describe(SimulateOptions& options, OptionTable& table);

/// Drives a robot through the map that is the input, or through a built-in site, and
/// records its sensors.
report::Summary simulate(const Files& files, const SimulateOptions& options,
                         Monitor& monitor = silent_monitor());

Command simulate_command();

}  // namespace navmend::jobs
