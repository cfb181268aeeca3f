#pragma once

#include <vector>

#include "navmend/eval/detail/fix_gaps.hpp"
#include "navmend/eval/detail/fix_paper.hpp"
#include "navmend/report/summary.hpp"

namespace navmend::report {

/// A table of the methods for each length of gap, under the key "gaps".
Summary summarize(const std::vector<eval::GapScores>& lengths);

/// The paper's table 1, under the key "paper".
Summary summarize(const std::vector<eval::WindowScore>& scores);

}  // namespace navmend::report
