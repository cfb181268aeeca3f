#include "lidar/loop_finder.hpp"

#include <algorithm>

#include "lidar/pose_search.hpp"

namespace navmend::lidar {
namespace {

/// The nearest keyframe to which the way along links is a detour.
std::optional<KeyframeId> nearest_stranger(const ViewGraph& graph, const Pose2& pose,
                                           const std::vector<Link>& around) {
  std::vector<bool> is_known(graph.slots().size());
  for (const Link& link : around) {
    is_known[link.to] = link.length_m < 4 + 2.5 * distance_m(graph[link.to].pose, pose);
  }
  std::optional<KeyframeId> nearest;
  double least_m = std::min<double>(4, around.size() >= 400 ? around.back().length_m / 3 : kInf);
  for (KeyframeId id = 0; id < is_known.size(); ++id) {
    if (!graph[id].view || is_known[id]) continue;
    if (const double apart_m = distance_m(graph[id].pose, pose); apart_m < least_m) {
      least_m = apart_m;
      nearest = id;
    }
  }
  return nearest;
}

}  // namespace

void LoopFinder::gather(const ViewGraph& graph, const std::vector<Link>& views,
                        const Pose2& origin) {
  const Pose2 from_map = origin.inverse();
  map_.clear();
  for (const Link& link : views)
    map_.add(graph[link.to].view->surfels, from_map * graph[link.to].pose);
}

std::optional<Closure> LoopFinder::find_revisit(const ViewGraph& graph, KeyframeId newest,
                                                const std::vector<Link>& in_use) {
  const Keyframe& now = graph[newest];
  std::vector<Link> earlier;
  for (const Link& link : in_use) {
    if (!is_same_visit(graph[link.to], now) && earlier.size() < 4) earlier.push_back(link);
  }
  if (earlier.empty()) return std::nullopt;
  gather(graph, earlier, now.pose);
  const Match match = align(sample_of(now.view->surfels, 150), map_, {{}, 0.05, 0.03}, {});
  if (match.fit < 0.35 || match.grip < 4) return std::nullopt;
  return Closure{earlier[0].to, newest,
                 graph[earlier[0].to].pose.inverse() * now.pose * match.pose};
}

std::optional<Closure> LoopFinder::find_detour(const ViewGraph& graph, KeyframeId newest,
                                               const std::vector<Link>& around,
                                               const SurfelMap& local) {
  constexpr std::size_t kSurfels = 250;
  if (--rest_ > 0) return std::nullopt;
  rest_ = 0;
  const Pose2& pose = graph[newest].pose;
  const std::optional<KeyframeId> stranger = nearest_stranger(graph, pose, around);
  if (!stranger) return std::nullopt;

  std::vector<Link> theirs = graph.around(*stranger, 5, 100);
  const auto is_ours = [&](const Link& link) {
    return std::any_of(around.begin(), around.end(),
                       [&](const Link& ours) { return ours.to == link.to && ours.length_m < 3; });
  };
  theirs.erase(std::remove_if(theirs.begin(), theirs.end(), is_ours), theirs.end());
  gather(graph, pick_views(graph, theirs, pose, graph[newest].scan, 12), pose);
  std::vector<TimedSurfel> surfels;
  for (const Surfel& surfel : local.surfels()) {
    if (length(surfel.at) < 12) surfels.push_back({surfel});
  }
  const std::vector<Match> matches =
      search_poses(sample_of(surfels, kSurfels), map_, {{}, 0.7, 0.15}, 0.3);

  const Match& best = matches[0];
  const bool is_clear = matches.size() == 1 || matches[1].fit < 0.65 * best.fit;
  const bool ok = best.fit > 0.2 && best.grip > 10 && is_clear;
  if (!ok) {
    rest_ = std::min(++failures_, 8);
    return std::nullopt;
  }
  failures_ = 0;
  return Closure{*stranger, newest, graph[*stranger].pose.inverse() * pose * best.pose};
}

}  // namespace navmend::lidar
