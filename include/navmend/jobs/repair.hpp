#pragma once

#include "navmend/engine/engine.hpp"
#include "navmend/io/output.hpp"
#include "navmend/jobs/logs.hpp"

namespace navmend::jobs {

struct RepairOptions {
  engine::EngineOptions engine;
  LogOptions log;
  io::WriteOptions write;
};

void describe(RepairOptions& options, OptionTable& table);

/// Masks and fills blind sectors, and bridges outages. A bag keeps all that the logs hold and gains
/// the repaired streams; any other format gets one repaired stream.
report::Summary repair(const Files& files, const RepairOptions& options,
                       Monitor& monitor = silent_monitor());

Command repair_command();

}  // namespace navmend::jobs
