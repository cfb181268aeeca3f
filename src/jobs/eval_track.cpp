#include "navmend/jobs/eval_track.hpp"

#include <fmt/core.h>

#include "navmend/jobs/track_log.hpp"
#include "navmend/report/track_scores.hpp"

namespace navmend::jobs {
namespace {

/// Keeps the first poses of one stream: more than a trial uses, even at 200 Hz.
struct PoseKeeper final : engine::Stage {
  static constexpr std::size_t kMostPoses = 2'000'000;

  void push(const Sample& sample) override {
    if (sample.stream->name != name || poses.size() == kMostPoses) return;
    if (const std::optional<Pose> pose = tap.take(sample)) poses.push_back(*pose);
  }
  void finish() override {}

  std::string name;
  engine::PoseTap tap;
  std::vector<Pose> poses;
};

}  // namespace

void describe(EvalTrackOptions& options, OptionTable& table) {
  describe(options.trial.defaults, table);
  describe(options.log, table);
}

report::Summary eval_track(const Files& files, const EvalTrackOptions& options, Monitor& monitor) {
  protect_files(files, options.trial);
  const TrackLog log(files, options.log, monitor);
  PoseKeeper keeper;
  keeper.name = log.stream().name;
  log.play("Loading", keeper);
  try {
    return log.titled(fmt::format("Forecasts of {}", keeper.name),
                      report::summarize(eval::score_forecasters(
                          keeper.poses, options.trial.of(keeper.name), monitor)));
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    throw InputError({log.name()}, error.what(), error.hint());
  }
}

Command eval_track_command() {
  return {"eval track",
          "Score every forecaster on the later part of your own log",
          "navmend eval track poses.csv\n"
          "# One method, further ahead\n"
          "navmend eval track poses.csv --method auto --horizon 20",
          Command::Inputs::kLogs,
          Command::Output::kNone,
          describe_defaults<EvalTrackOptions>,
          run_with_sections<EvalTrackOptions, &EvalTrackOptions::trial, eval_track>};
}

}  // namespace navmend::jobs
