#pragma once

#include <cstddef>
#include <vector>

#include "navmend/base/monitor.hpp"
#include "navmend/track/detail/training.hpp"

namespace navmend::eval {

struct TrackTrialOptions {
  track::ForecastOptions forecast;  ///< A method, if given, is the only one beside `cv`.
  track::TrainOptions learners;
  double split = 0.7;  ///< The share of the poses to train on; from 1 on, their number.
};

void describe(TrackTrialOptions& options, OptionTable& table);

/// How one method forecast poses that it was not fitted on, by the paper's equation 4.
struct TrackScore {
  track::Method method = track::Method::kCv;
  pareto::Optimizer optimizer{};  ///< These three are for `mmp` alone.
  pareto::Selector selector{};
  pareto::Solution weighting;

  double ade_m = kNaN;    ///< The mean error over all steps,
  double nlade_m = kNaN;  ///< over those where the true path bends, if any,
  double fde_m = kNaN;    ///< and at the last step.
  double coverage = kNaN;
  double training_s = 0;
  double forecast_s = 0;  ///< Of one, with its online update.
};

struct TrackScores {
  track::Shape shape;
  std::size_t training_poses = 0;
  std::size_t test_poses = 0;
  std::size_t forecasts = 0;
  double curved_share = 0;
  std::vector<TrackScore> methods;  ///< Constant velocity comes first.
  pareto::Front front;              ///< By the optimizer that was asked for.
};

/// Fits each method on the earlier poses and scores it on the later ones, through the
/// TrajectoryMonitor that `forecast` runs. `mmp` is tried with each selector under the chosen
/// optimizer, and with each other optimizer under the chosen selector. Of a long track it takes the
/// 20,000 periods before the split and the 10,000 after. Throws Error if either side is too short.
TrackScores score_forecasters(const std::vector<Pose>& poses, const TrackTrialOptions& options,
                              Monitor& monitor = silent_monitor());

}  // namespace navmend::eval
