#pragma once

#include <vector>

#include "navmend/eval/localization_contest.hpp"
#include "navmend/report/summary.hpp"

namespace navmend::jobs {

/// The table of the fillers, under the key "methods".
report::Summary summarize(const std::vector<eval::ScanScore>& scores, double max_bound_m);

/// The localizer's table, and what follows from it, under the key "localization".
report::Summary summarize(const std::vector<eval::LocalizationScore>& scores);

}  // namespace navmend::jobs
