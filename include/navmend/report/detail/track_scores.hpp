#pragma once

#include "navmend/eval/detail/tracks.hpp"
#include "navmend/report/summary.hpp"

namespace navmend::report {

/// The paper's tables: errors and times by method, the ensembles' weights, and the Pareto front.
Summary summarize(const eval::TrackScores& scores);

/// The weights that `train track` chose for `mmp`, as an indented line.
Summary summarize(const pareto::Solution& weighting, const track::TrainOptions& options);

}  // namespace navmend::report
