#pragma once

#include <vector>

#include "navmend/base/monitor.hpp"
#include "navmend/track/scores.hpp"

namespace navmend::eval {

struct TrackTrialOptions {
  track::ForecastOptions forecast;  ///< A method, if given, is the only one beside `cv`.
  track::TrainOptions learners;
  double split = 0.7;  ///< The share of the poses to train on; from 1 on, their number.
};

void describe(TrackTrialOptions& options, OptionTable& table);

/// Fits each method on the earlier poses and scores it on the later ones, through the Tracker that
/// `forecast` runs. `mmp` is tried with each selector under the chosen optimizer, and with each
/// other optimizer under the chosen selector. Of a long track it takes the 20,000 periods before
/// the split and the 10,000 after. Throws Error if either side is too short.
track::Scores score_forecasters(const std::vector<Pose>& poses, const TrackTrialOptions& options,
                                Monitor& monitor = silent_monitor());

}  // namespace navmend::eval
