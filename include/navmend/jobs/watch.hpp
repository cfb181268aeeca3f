#pragma once

#include "navmend/engine/track_stage.hpp"
#include "navmend/jobs/logs.hpp"

namespace navmend::jobs {

struct WatchOptions {
  PerStream<engine::TrackOptions> track;
  bool fail_on_alarm = false;
  LogOptions log;
};

void describe(WatchOptions& options, OptionTable& table);

/// Writes an alarm for each fault in one stream of poses, in the order in which they were raised.
report::Summary watch(const Files& files, const WatchOptions& options,
                      Monitor& monitor = silent_monitor());

Command watch_command();

}  // namespace navmend::jobs
