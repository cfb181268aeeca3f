#include "navmend/jobs/watch.hpp"

#include <fmt/core.h>

#include "navmend/io/track_tables.hpp"
#include "navmend/jobs/memory.hpp"
#include "navmend/jobs/track_log.hpp"
#include "navmend/report/tracks.hpp"

namespace navmend::jobs {

void describe(WatchOptions& options, OptionTable& table) {
  describe(options.track.defaults, table);
  table.add("fail_on_alarm", options.fail_on_alarm, "Exit with status 1 if there is an alarm")
      .flag();
  describe(options.log, table);
}

report::Summary watch(const Files& files, const WatchOptions& options, Monitor& monitor) {
  constexpr std::size_t kMostInSummary = 1000;
  protect_files(files, io::FileKind::kTrackTable, options.track);
  TrackLog log(files, options.log, monitor);
  engine::TrackOptions track = options.track.of(log.stream().name);
  track.emits_forecasts = !files.report.empty();
  std::optional<io::AlarmTable> table;
  if (!writes_to_memory(files)) table.emplace(files.output);

  // A short event may end inside a long one, so each waits for those raised before it.
  std::map<int, track::Alarm> waiting;
  std::vector<track::Alarm> first_alarms;
  const auto write = [&](Sample&& made) {
    const Alarm* told = made.get<Alarm>();
    if (told == nullptr) return;
    waiting[told->number] = *told;
    for (; !waiting.empty() && waiting.begin()->second.is_settled; waiting.erase(waiting.begin())) {
      const track::Alarm& alarm = waiting.begin()->second;
      table ? table->write(alarm) : files.memory->on_alarm(alarm);
      if (first_alarms.size() < kMostInSummary) first_alarms.push_back(alarm);
    }
  };
  report::Charts charts;
  const track::TrackSummary seen =
      log.play("Watching", track, write, files.report.empty() ? nullptr : &charts).summary();
  if (table) table->commit();

  report::Summary summary = log.titled(
      fmt::format("Watched {}; the alarms are in {}", log.stream().name, files.output.string()),
      report::summarize(seen));
  summary.append(report::summarize(seen, first_alarms, log.first()));
  summary.append(log.thresholds(seen, track));
  summary.charts = charts.data();
  summary.failed = options.fail_on_alarm && !first_alarms.empty();
  return summary;
}

Command watch_command() {
  return {"watch",
          "Raise an alarm when the pose jumps, scatters, freezes, drifts or turns",
          "navmend watch poses.csv wheels.csv -o alarms.csv\n"
          "# In a script, with what a good drive has taught\n"
          "navmend watch poses.csv wheels.csv --model robot.model --fail-on-alarm -o alarms.csv",
          Command::Inputs::kLogs,
          Command::Output::kLog,
          describe_defaults<WatchOptions>,
          run_with_sections<WatchOptions, &WatchOptions::track, watch>};
}

}  // namespace navmend::jobs
