#include "navmend/eval/detail/tracks.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "eval/timing.hpp"
#include "navmend/base/error.hpp"

namespace navmend::eval {
namespace {

using track::Method;

/// The poses in use, as indices.
struct TrackSplit {
  std::size_t first = 0;
  std::size_t warm = 0;  ///< A fitted method starts here, to calibrate its bounds.
  std::size_t test = 0;
  std::size_t end = 0;
};

struct Contender {
  TrackScore score;
  std::shared_ptr<const track::Model> model;
  std::size_t forecasts = 0;
  std::size_t curved_steps = 0;
};

track::ForecastOptions options_for(const track::Shape& shape, Method method) {
  return {method, shape.history, shape.horizon, shape.rate_hz, {}, nullptr};
}

void feed(track::TrajectoryMonitor& tracker, const std::vector<Pose>& poses, std::size_t from,
          std::size_t to) {
  for (std::size_t i = from; i < to; ++i) tracker.add(poses[i]);
}

track::Shape shape_for(const std::vector<Pose>& poses, track::ForecastOptions options) {
  options.method = Method::kCv;
  track::TrajectoryMonitor tracker(options, {}, {});
  for (std::size_t i = 0; i < poses.size() && tracker.summary().poses == 0; ++i)
    tracker.add(poses[i]);
  tracker.finish();
  return tracker.summary().shape;
}

TrackSplit split_track(const std::vector<Pose>& poses, double split, const track::Shape& shape) {
  const auto count = static_cast<double>(poses.size());
  const auto test =
      static_cast<std::size_t>(std::min(count, std::round(split < 1 ? split * count : split)));
  const auto periods_from_test = [&](double periods, int direction) {
    std::size_t i = test;
    for (; periods > 0 && (direction < 0 ? i > 1 : i > 0 && i < poses.size()); i += direction) {
      const std::size_t later = direction < 0 ? i - 1 : i;
      const double gap_s = to_seconds(poses[later].time) - to_seconds(poses[later - 1].time);
      periods -= std::clamp(gap_s * shape.rate_hz, 0.0, 1.0);
    }
    return direction < 0 && i == 1 ? 0 : i;
  };
  constexpr double kWarmPeriods = 500;
  constexpr double kMostPeriods = track::MoveHistory::kMostMoves;
  return {periods_from_test(kMostPeriods, -1), periods_from_test(kWarmPeriods, -1), test,
          periods_from_test(kMostPeriods / 2, 1)};
}

void run_trial(const std::vector<Pose>& poses, const TrackSplit& split, const track::Shape& shape,
               Contender& contender) {
  // Any noisy path bends everywhere by the paper's equation 5, which makes its NLADE the ADE.
  constexpr double kLeastBendRad = radians(3);
  TrackScore& score = contender.score;
  score.ade_m = score.nlade_m = score.fde_m = score.coverage = 0;
  std::optional<Time> first_origin;
  bool is_testing = false;
  track::Listeners listeners;
  listeners.on_outcome = [&](const track::Outcome& outcome) {
    // Forecasts are told in order, and those made before the split reach back into the training.
    is_testing = is_testing || (first_origin && outcome.time >= *first_origin);
    if (!is_testing) return;
    ++contender.forecasts;
    score.fde_m += outcome.steps.back().error_m;
    for (const track::StepError& miss : outcome.steps) {
      score.ade_m += miss.error_m;
      score.coverage += miss.error_m <= miss.bound_m ? 1 : 0;
      if (miss.bend_rad < kLeastBendRad) continue;
      score.nlade_m += miss.error_m;
      ++contender.curved_steps;
    }
  };

  track::ForecastOptions options = options_for(shape, score.method);
  options.model = contender.model;
  track::TrajectoryMonitor tracker(options, {}, listeners);
  const double learning_s = seconds_of(
      [&] { feed(tracker, poses, contender.model ? split.warm : split.first, split.test); });
  if (score.method == Method::kAuto) score.training_s = learning_s;
  first_origin = poses[split.test - 1].time;
  const double testing_s = seconds_of([&] { feed(tracker, poses, split.test, split.end); });

  const auto forecasts = static_cast<double>(contender.forecasts);
  score.forecast_s = testing_s / forecasts;
  score.ade_m /= forecasts * shape.horizon;
  score.coverage /= forecasts * shape.horizon;
  score.fde_m /= forecasts;
  score.nlade_m /= static_cast<double>(contender.curved_steps);
}

void add_ensembles(const track::MoveHistory& move_history, const track::TrainOptions& options,
                   TrackScores& scores, std::vector<Contender>& contenders,
                   learn::Progress progress) {
  track::Shape shape = scores.shape;
  shape.method = Method::kMmp;
  std::optional<track::Ensemble> ensemble;
  const double learners_s =
      seconds_of([&] { ensemble.emplace(move_history, shape, options, progress); });
  for (const auto& [name, optimizer] : track::named<pareto::Optimizer>(pareto::kOptimizerNames)) {
    pareto::Front front;
    const double search_s =
        seconds_of([&, chosen = optimizer] { front = ensemble->front(chosen); });
    if (optimizer == options.optimizer) scores.front = front;
    for (const auto& [word, selector] : track::named<pareto::Selector>(pareto::kSelectorNames)) {
      if (optimizer != options.optimizer && selector != options.selector) continue;
      Contender& contender = contenders.emplace_back();
      contender.score = {Method::kMmp, optimizer, selector, front[select(selector, front)]};
      contender.score.training_s = learners_s + search_s;
      contender.model = std::make_shared<track::Model>(ensemble->model(contender.score.weighting));
    }
  }
}

/// Fits the methods that the options ask for.
void add_contenders(const track::MoveHistory& move_history, const TrackTrialOptions& options,
                    TrackScores& scores, std::vector<Contender>& contenders,
                    learn::Progress progress) {
  const auto wants = [&](Method method) {
    return options.forecast.method.value_or(method) == method;
  };
  const learn::Progress half = progress.part(options.forecast.method ? 1 : 2);
  if (wants(Method::kAuto)) contenders.emplace_back().score.method = Method::kAuto;
  for (const Method method : track::kLearners) {
    if (!wants(method)) continue;
    track::Shape shape = scores.shape;
    Contender& contender = contenders.emplace_back();
    contender.score.method = shape.method = method;
    contender.score.training_s = seconds_of([&] {
      contender.model = std::make_shared<track::Model>(
          train_learner(move_history, shape, options.learners, half.part(track::kLearners.size())));
    });
  }
  if (wants(Method::kMmp)) add_ensembles(move_history, options.learners, scores, contenders, half);
}

track::MoveHistory course_of(const std::vector<Pose>& poses, const TrackSplit& split,
                             const track::Shape& shape) {
  track::MoveHistory move_history;
  track::Listeners listeners;
  listeners.on_move = [&](const track::Move& move) { move_history.add(move); };
  track::WatchOptions trusting;
  trusting.trusts_poses = true;
  track::TrajectoryMonitor tracker(options_for(shape, Method::kCv), trusting, listeners);
  feed(tracker, poses, split.first, split.test);
  return move_history;
}

}  // namespace

void describe(TrackTrialOptions& options, OptionTable& table) {
  describe_method(options.forecast, table, "Score only this forecaster, beside cv");
  describe_shape(options.forecast, table);
  table.add("split", options.split, "The share of the poses to train on, or their number")
      .positive()
      .flag("SHARE");
  describe(options.learners, table);
}

TrackScores score_forecasters(const std::vector<Pose>& poses, const TrackTrialOptions& options,
                              Monitor& monitor) {
  TrackScores scores;
  scores.shape = shape_for(poses, options.forecast);
  const TrackSplit split = split_track(poses, options.split, scores.shape);
  scores.training_poses = split.test - split.first;
  scores.test_poses = split.end - split.test;

  std::vector<Contender> contenders(1);
  if (split.test > 0) run_trial(poses, split, scores.shape, contenders[0]);
  if (contenders[0].forecasts == 0) {
    throw Error(
        fmt::format("too few poses to score a forecast: {} before the split and {} after it",
                    scores.training_poses, scores.test_poses),
        "record a longer drive, or change --split");
  }
  scores.forecasts = contenders[0].forecasts;
  scores.curved_share = static_cast<double>(contenders[0].curved_steps) /
                        static_cast<double>(scores.forecasts * scores.shape.horizon);

  learn::Progress::follow(monitor, "Fitting", [&](learn::Progress progress) {
    add_contenders(course_of(poses, split, scores.shape), options, scores, contenders, progress);
  });
  learn::Progress::follow(monitor, "Forecasting", [&](learn::Progress progress) {
    tbb::parallel_for(std::size_t{1}, contenders.size(), [&](std::size_t i) {
      run_trial(poses, split, scores.shape, contenders[i]);
      progress.part(contenders.size() - 1).finish();
    });
  });
  for (const Contender& contender : contenders) scores.methods.push_back(contender.score);
  return scores;
}

}  // namespace navmend::eval
