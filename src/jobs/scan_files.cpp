#include "navmend/jobs/scan_files.hpp"

namespace navmend::jobs {

void load_scan_files(const Files& /*files*/, engine::ScanOptions& /*options*/,
                     Monitor& /*monitor*/) {}

void save_scan_files(const engine::ScanStage& /*stage*/, const engine::ScanOptions& /*options*/) {}

}  // namespace navmend::jobs
