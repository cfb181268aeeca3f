#pragma once

#include <vector>

#include "navmend/eval/detail/localization_contest.hpp"
#include "navmend/eval/detail/scan_contest.hpp"
#include "navmend/report/summary.hpp"

namespace navmend::report {

/// The table of the fillers, under the key "methods".
Summary summarize(const std::vector<eval::ScanScore>& scores, double max_bound_m);

/// The localizer's table, and what follows from it, under the key "localization".
Summary summarize(const std::vector<eval::LocalizationScore>& scores);

}  // namespace navmend::report
