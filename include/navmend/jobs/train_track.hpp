// `navmend train track` as a function. It reads Files::inputs, throws navmend::Error, and tells its
// Monitor of warnings and progress. Files::output appears whole or not at all.
#pragma once

#include "navmend/engine/detail/track_stage.hpp"
#include "navmend/jobs/detail/logs.hpp"
#include "navmend/track/detail/training.hpp"

namespace navmend::jobs {

struct TrainTrackOptions {
  PerStream<engine::TrackOptions> track;  ///< With a model, training goes on from it.
  track::TrainOptions learners;
  LogOptions log;
};

void describe(TrainTrackOptions& options, OptionTable& table);

/// Writes a model for `forecast` and `watch`. Whatever the poses do in the log becomes routine.
report::Summary train_track(const Files& files, const TrainTrackOptions& options,
                            Monitor& monitor = silent_monitor());

Command train_track_command();

}  // namespace navmend::jobs
