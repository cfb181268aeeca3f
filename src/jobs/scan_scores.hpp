#pragma once

#include <vector>

#include "navmend/eval/localization_contest.hpp"
#include "navmend/report/summary.hpp"

namespace navmend::jobs {

/// A dash for NaN.
std::string score_cell(double value, int decimals);

/// The table of the fillers, under the key "methods".
report::Summary summarize(const std::vector<eval::ScanScore>& scores, double max_bound_m);

/// The localizer's table, and what follows from it, under the key "localization".
report::Summary summarize(const std::vector<eval::LocalizationScore>& scores);

}  // namespace navmend::jobs
