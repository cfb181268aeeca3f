#pragma once

#include <optional>

#include "lidar/graph_bending.hpp"
#include "lidar/surfel_map.hpp"

namespace navmend::lidar {

/// Notices when the robot is back at a place that the graph knows only by a long way round.
class LoopFinder {
 public:
  /// `around` is the graph's neighbourhood of `newest`, and `local` its surfaces in its own frame.
  std::optional<Closure> find(const ViewGraph& graph, KeyframeId newest,
                              const std::vector<Link>& around, const SurfelMap& local);

 private:
  SurfelMap map_;
  int rest_ = 0;  ///< Keyframes until the next attempt.
  int failures_ = 0;
};

}  // namespace navmend::lidar
