#include "navmend/jobs/eval_track.hpp"

#include <fmt/core.h>

#include "jobs/track_log.hpp"
#include "navmend/report/detail/track_scores.hpp"

namespace navmend::jobs {

void describe(EvalTrackOptions& options, OptionTable& table) {
  describe(options.trial.defaults, table);
  describe(options.log, table);
}

report::Summary eval_track(const Files& files, const EvalTrackOptions& options, Monitor& monitor) {
  protect_files(files, options.trial);
  const TrackLog log(files, options.log, monitor, {});
  constexpr std::size_t kMostPoses = 2'000'000;  // More than a trial uses, even at 200 Hz.
  std::vector<Pose> poses;
  log.read_poses("Loading", [&poses](const Pose& pose) {
    if (poses.size() < kMostPoses && std::isfinite(pose.x_m + pose.y_m)) poses.push_back(pose);
  });
  const std::string& name = log.stream().name;
  try {
    return log.titled(
        fmt::format("Forecasts of {}", name),
        report::summarize(eval::score_forecasters(poses, options.trial.of(name), monitor)));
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
