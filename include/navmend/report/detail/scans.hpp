#pragma once

#include <string>

#include "navmend/engine/detail/scan_survey.hpp"
#include "navmend/report/summary.hpp"

namespace navmend::report {

/// [[A, B], ...] in degrees.
Json to_json(const Sectors& sectors);

/// "30 to 60, 170 to -170 degrees", or "none".
std::string sectors_text(const Sectors& sectors);

/// The sectors and the body's parts, as indented lines below the stream's name.
Summary summarize_sectors(const engine::ScannerProfile& profile);

/// All that `check` found in one scan stream, likewise.
Summary summarize(const engine::ScannerProfile& profile);

}  // namespace navmend::report
