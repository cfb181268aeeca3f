#include "navmend/jobs/train_track.hpp"

#include <fmt/core.h>

#include "jobs/track_log.hpp"
#include "navmend/base/detail/output_file.hpp"
#include "navmend/report/detail/track_scores.hpp"
#include "navmend/report/detail/tracks.hpp"

namespace navmend::jobs {
namespace {

track::Model fit_ensemble(const track::MoveHistory& move_history, const track::Shape& shape,
                          const track::TrainOptions& learners, report::Summary& said,
                          learn::Progress progress) {
  const track::Ensemble ensemble(move_history, shape, learners, progress);
  const pareto::Front front = ensemble.front(learners.optimizer);
  const pareto::Solution& chosen = front[select(learners.selector, front)];
  said.append(report::summarize(chosen, learners));
  return ensemble.model(chosen);
}

/// Fits one of the paper's methods. An ensemble's weights go to `said`.
track::Model fit_forecaster(TrackLog& log, engine::TrackOptions options,
                            const track::TrainOptions& learners, report::Summary& said,
                            Monitor& monitor) {
  const track::Method method = *std::exchange(options.forecast.method, track::Method::kCv);
  track::MoveHistory move_history;
  track::Listeners listeners;
  listeners.on_move = [&](const track::Move& move) { move_history.add(move); };
  track::Shape shape = log.play("Resampling", options, {}, nullptr, listeners).summary().shape;
  shape.method = method;

  said.text = "  That error is on the poses that it learnt from; `eval track` gives a fair one\n";
  try {
    std::optional<track::Model> model;
    learn::Progress::follow(monitor, "Fitting", [&](learn::Progress progress) {
      model = method == track::Method::kMmp
                  ? fit_ensemble(move_history, shape, learners, said, progress)
                  : train_learner(move_history, shape, learners, progress);
    });
    return model.value();
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    throw InputError({log.name()}, error.what(), error.hint());
  }
}

}  // namespace

void describe(TrainTrackOptions& options, OptionTable& table) {
  describe(options.track.defaults, table);
  describe(options.learners, table);
  describe(options.log, table);
}

report::Summary train_track(const Files& files, const TrainTrackOptions& options,
                            Monitor& monitor) {
  protect_files(files, io::FileKind::kTrackModel, options.track);
  TrackLog log(files, options.log, monitor, {/*robot_in_map=*/true});
  engine::TrackOptions track = options.track.of(log.stream().name);
  track.emits_forecasts = false;
  OutputFile file(files.output);
  track.watch.trusts_poses = true;

  report::Summary fitting;
  track::ForecastOptions& forecast = track.forecast;
  if (!forecast.model && forecast.model_file.empty() && needs_training(shape_of(forecast).method)) {
    forecast.model = std::make_shared<track::Model>(
        fit_forecaster(log, track, options.learners, fitting, monitor));
  }
  const engine::TrackStage& stage = log.play("Learning", track, {});
  const track::TrackSummary seen = stage.summary();
  if (seen.outcomes == 0) {
    throw InputError(
        {log.name()},
        fmt::format("too few poses to train on: a forecast takes {} in a row, with no hole",
                    seen.shape.history + seen.shape.horizon),
        "record a longer drive");
  }
  file.write(stage.model().to_bytes());
  file.commit();

  report::Summary summary =
      log.titled(fmt::format("Trained {} on {}", files.output.string(), log.stream().name),
                 report::summarize(seen));
  summary.append(fitting);
  summary.append(log.thresholds(seen, track));
  return summary;
}

Command train_track_command() {
  return {"train track",
          "Learn a robot's motion and routine from a good drive, for forecast and watch",
          "navmend train track poses.csv wheels.csv -o robot.model\n"
          "# The paper's ensemble\n"
          "navmend train track poses.csv --method mmp --set selector=topsis -o mmp.model",
          Command::Inputs::kLogs,
          Command::Output::kModel,
          describe_defaults<TrainTrackOptions>,
          run_with_sections<TrainTrackOptions, &TrainTrackOptions::track, train_track>};
}

}  // namespace navmend::jobs
