// `navmend live` as a function. It blocks until its source ends or its Monitor asks it to stop, and
// throws navmend::Error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "navmend/engine/fix_stage.hpp"
#include "navmend/io/output.hpp"
#include "navmend/jobs/detail/command.hpp"

namespace navmend::jobs {

struct LiveOptions {
  engine::FixOptions fixes;
  EstimatesAs estimates_as = EstimatesAs::kMarked;
  std::filesystem::path pty;          ///< If empty, the stream goes to standard output.
  std::optional<std::uint32_t> baud;  ///< If empty, it is found by listening.
  bool keep_unknown = false;
};

void describe(LiveOptions& options, OptionTable& table);

/// Bridges the NMEA stream of `files.inputs[0]`: a serial port, a pipe, a file, or "-". Returns at
/// the end of a pipe or file, or once the monitor is asked to stop.
report::Summary live(const Files& files, const LiveOptions& options, Monitor& monitor);

Command live_command();

}  // namespace navmend::jobs
