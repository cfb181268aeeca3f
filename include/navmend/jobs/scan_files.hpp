#pragma once

#include "navmend/engine/scan_stage.hpp"
#include "navmend/jobs/command.hpp"

namespace navmend::jobs {

/// Reads the files that a scan stream's options name, since the engine itself opens none.
void load_scan_files(const Files& files, engine::ScanOptions& options, Monitor& monitor);

/// Writes the files that the options ask for, after the stage has finished.
void save_scan_files(const engine::ScanStage& stage, const engine::ScanOptions& options);

}  // namespace navmend::jobs
