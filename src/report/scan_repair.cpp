#include "navmend/report/scan_repair.hpp"

#include <fmt/core.h>

#include "navmend/report/table.hpp"

namespace navmend::report {

Summary summarize(const engine::ScanSummary& summary) {
  return {{{"blind_beams", summary.blind_beams}},
          fmt::format("  {} masked\n", counted(summary.blind_beams, "blind beam"))};
}

}  // namespace navmend::report
