#pragma once

#include <filesystem>
#include <set>

#include "navmend/engine/detail/fill_stage.hpp"
#include "navmend/engine/detail/track_stage.hpp"
#include "navmend/jobs/detail/command.hpp"
#include "navmend/report/summary.hpp"

namespace navmend::jobs {

/// Reads the files that a scan stream's options name, since the engine itself opens none.
void load_scan_files(engine::ScanOptions& options, Monitor& monitor);

/// Likewise for the map that a pose is held against.
void load_map(engine::LostOptions& options);

/// Adds the map that a scanner is to save to `claimed`. Throws UsageError if another scanner has
/// it, and OutputError if it cannot be written, so that this shows before the work.
void claim_map_file(const engine::ScanOptions& options, std::set<std::filesystem::path>& claimed);

/// Writes the files that the options ask for, after the stage has finished, and says what is in
/// them.
report::Summary save_scan_files(const engine::FillStage& stage, const engine::ScanOptions& options);

}  // namespace navmend::jobs
