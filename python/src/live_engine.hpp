#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "bindings.hpp"
#include "navmend/engine/engine.hpp"
#include "navmend/io/output.hpp"
#include "navmend/jobs/detail/command.hpp"
#include "navmend/node/detail/options.hpp"

namespace navmend::python {

/// A causal engine::Engine whose calls return what it made. It needs no GIL, and threads may share
/// it. Streams go by name, and keep the kind of their first sample.
class LiveEngine {
 public:
  /// Takes the ROS nodes' options for a topic. A section's files are read at its stream's start.
  LiveEngine(const Keywords& keywords, Monitor& monitor);

  void declare(const std::string& stream, Kind kind, Monitor& monitor);
  void follow(const std::string& stream, Kind kind, Monitor& monitor);

  /// Without an arrival time, a sample arrives at its own stamp.
  std::vector<Sample> push(const std::string& stream, Sample sample, std::optional<Time> arrival,
                           Monitor& monitor);
  std::vector<Sample> advance_to(Time time);

  /// Also saves the maps that were asked for. Any later call but summary() throws UsageError.
  std::vector<Sample> finish();

  /// For each stream that is repaired or followed, by name.
  report::Json summary();

  [[nodiscard]] EstimatesAs estimates_as() const { return estimates_as_; }

 private:
  std::unique_lock<std::mutex> lock_unfinished();
  const StreamPtr& stream_named(const std::string& name, Kind kind, Monitor& monitor);

  std::mutex mutex_;
  std::set<std::filesystem::path> saved_maps_;
  PerStream<node::TopicOptions> options_;
  EstimatesAs estimates_as_ = EstimatesAs::kMarked;
  std::optional<engine::Engine> engine_;  ///< Made once the options are read.
  std::map<std::string, StreamPtr> streams_;
  std::vector<Sample> made_;
  Time latest_;
  bool is_finished_ = false;
  std::map<std::string, report::Json> saved_;  ///< What finish() says of the saved maps.
};

}  // namespace navmend::python
