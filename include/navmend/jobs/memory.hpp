// Lets a job read samples from memory and give its result there, in place of files.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "navmend/data/sink.hpp"
#include "navmend/io/detail/track_tables.hpp"
#include "navmend/io/log.hpp"
#include "navmend/jobs/detail/command.hpp"
#include "navmend/track/detail/events.hpp"

namespace navmend::jobs {

/// Takes the place of files, for a caller that holds its data in memory.
struct Memory {
  std::vector<io::HeldPart> inputs;  ///< Merged by time with Files::inputs.

  // Where Files::output is empty, the job needs the one of these that takes its result.
  std::shared_ptr<Sink> log;  ///< Of `repair` and `convert`. It gets all that a bag would.
  std::function<void(const io::ForecastRow&)> on_forecast;
  std::function<void(const track::Alarm&)> on_alarm;
};

inline bool writes_to_memory(const Files& files) {
  return files.memory != nullptr && files.output.empty();
}

}  // namespace navmend::jobs
