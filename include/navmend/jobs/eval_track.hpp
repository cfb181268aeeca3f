// `navmend eval track` as a function. It reads Files::inputs, throws navmend::Error, and tells its
// Monitor of warnings and progress.
#pragma once

#include "navmend/eval/detail/tracks.hpp"
#include "navmend/jobs/detail/logs.hpp"

namespace navmend::jobs {

struct EvalTrackOptions {
  PerStream<eval::TrackTrialOptions> trial;
  LogOptions log;
};

void describe(EvalTrackOptions& options, OptionTable& table);

/// Fits every forecaster on the start of one stream of poses, and scores it on the rest.
report::Summary eval_track(const Files& files, const EvalTrackOptions& options,
                           Monitor& monitor = silent_monitor());

Command eval_track_command();

}  // namespace navmend::jobs
