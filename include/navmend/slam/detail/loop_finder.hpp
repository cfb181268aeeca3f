#pragma once

#include <optional>

#include "navmend/scan2d/detail/surfel_map.hpp"
#include "navmend/slam/detail/keyframe_map.hpp"

namespace navmend::slam {

/// The limits of a keyframe's neighbourhood: a way along links, and a count.
inline constexpr double kNeighbourhoodM = 25;
inline constexpr std::size_t kMostNeighbours = 400;

/// Replaces `map` with the surfels of these keyframes, as seen from `origin`.
void merge_views(const KeyframeMap& graph, const std::vector<Link>& views, const Pose2& origin,
                 scan2d::SurfelMap& map);

/// Notices when the robot is back at a place, and measures how its views then and now fit together.
class LoopFinder {
 public:
  /// Looks for a place nearby that the graph knows only by a long way round. `around` is the
  /// graph's neighbourhood of `newest`, and `local` holds its surfaces in its own frame.
  std::optional<Closure> find_detour(const KeyframeMap& graph, KeyframeId newest,
                                     const std::vector<Link>& around,
                                     const scan2d::SurfelMap& local);

  /// Matches `newest` with just those of the views in use that are from earlier visits. Tracking
  /// follows the majority, which would let two visits drift apart unnoticed.
  std::optional<Closure> find_revisit(const KeyframeMap& graph, KeyframeId newest,
                                      const std::vector<Link>& in_use);

 private:
  scan2d::SurfelMap map_;
  int wait_ = 0;  ///< Keyframes until the next attempt.
  int failures_ = 0;
  /// How far the recent revisits were off. Each corrects the last, so this measures their error.
  PoseCovariance misses_ = PoseCovariance::Zero();
};

}  // namespace navmend::slam
