// All of a ROS node but its transport. It publishes what a causal repair of the same messages
// gives.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "navmend/data/sink.hpp"
#include "navmend/node/detail/plan.hpp"

namespace navmend::node {

/// The engine on a ROS graph, with the results of `repair --causal`.
///
/// A scan is masked and published on the thread that received it. All other work on a topic has a
/// thread and a bounded queue of its own, so a slow filler delays neither masked scans, fixes nor
/// alarms. Use it from the transport's thread.
class Node {
 public:
  /// Advertises and subscribes. The scan files of `topics` must have been read. If there is a
  /// `record`, it gets each message taken, with its time of receipt. Throws Error for bad options.
  Node(Transport& transport, const std::vector<Topic>& topics, const NodeOptions& options,
       Sink* record = nullptr);
  ~Node();

  /// Call it every few milliseconds: it lets estimates go out while nothing arrives, and publishes
  /// /diagnostics once a second, and at once after an alarm. Returns whether it did.
  bool tick();

  /// The status of the node itself, then that of each topic.
  [[nodiscard]] std::vector<rosmsg::Diagnostic> diagnostics() const;

  /// Waits until all that has been received is worked off.
  void flush();

  /// Stops listening, and works off the queues.
  void stop();

  /// The stage that fills a scan topic of the plan. Call it after stop().
  [[nodiscard]] const engine::FillStage& fill_stage(const std::string& topic) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace navmend::node
