#include "navmend/slam/detail/loop_finder.hpp"

#include <algorithm>

#include "navmend/slam/detail/view_picking.hpp"
#include "slam/pose_search.hpp"

namespace navmend::slam {

using scan2d::distance_m;
using scan2d::Surfel;
using scan2d::SurfelMap;
using scan2d::TimedSurfel;

namespace {

constexpr double kNearbyM = 4;

/// The nearest keyframe to which the way along links is a detour.
std::optional<KeyframeId> nearest_stranger(const KeyframeMap& graph, const Pose2& pose,
                                           const std::vector<Link>& around) {
  constexpr double kDetourFactor = 2.5;
  std::vector<bool> is_known(graph.slots().size());
  for (const Link& link : around) {
    is_known[link.to] =
        link.length_m < kNearbyM + kDetourFactor * distance_m(graph[link.to].pose, pose);
  }
  // Where keyframes crowd, the neighbourhood ends early, and says nothing of those further off.
  double least_m = kNearbyM;
  if (around.size() == kMostNeighbours) least_m = std::min(least_m, around.back().length_m / 3.0);

  std::optional<KeyframeId> nearest;
  for (KeyframeId id = 0; id < is_known.size(); ++id) {
    if (!graph[id].view || is_known[id]) continue;
    if (const double apart_m = distance_m(graph[id].pose, pose); apart_m < least_m) {
      least_m = apart_m;
      nearest = id;
    }
  }
  return nearest;
}

/// The keyframes around a stranger, without those that are next to the robot anyway.
std::vector<Link> company_of(const KeyframeMap& graph, KeyframeId stranger,
                             const std::vector<Link>& around) {
  constexpr double kCompanyM = 5;
  constexpr std::size_t kMostCompany = 100;
  constexpr double kOwnM = 3;
  std::vector<Link> company = graph.around(stranger, kCompanyM, kMostCompany);
  const auto is_own = [&](const Link& link) {
    return std::any_of(around.begin(), around.end(),
                       [&](const Link& own) { return own.to == link.to && own.length_m < kOwnM; });
  };
  company.erase(std::remove_if(company.begin(), company.end(), is_own), company.end());
  return company;
}

/// Two visits may share little of their view, so the fit can be low if no other pose comes near it.
bool is_convincing(const std::vector<Match>& matches) {
  constexpr double kLeastFit = 0.2;
  constexpr double kLeastEigenvalue = 10;
  constexpr double kRivalShare = 0.65;
  const Match& best = matches[0];
  return best.fit > kLeastFit && best.min_eigenvalue > kLeastEigenvalue &&
         (matches.size() == 1 || matches[1].fit < kRivalShare * best.fit);
}

Closure closure_of(const KeyframeMap& graph, KeyframeId earlier, KeyframeId newest,
                   const Match& match) {
  return {earlier, newest, graph[earlier].pose.inverse() * graph[newest].pose * match.pose};
}

}  // namespace

void merge_views(const KeyframeMap& graph, const std::vector<Link>& views, const Pose2& origin,
                 SurfelMap& map) {
  const Pose2 from_graph = origin.inverse();
  map.clear();
  for (const Link& link : views) {
    map.add(graph[link.to].view->surfels, from_graph * graph[link.to].pose);
  }
}

std::optional<Closure> LoopFinder::find_detour(const KeyframeMap& graph, KeyframeId newest,
                                               const std::vector<Link>& around,
                                               const SurfelMap& local) {
  constexpr std::size_t kViews = 12;
  constexpr std::size_t kSurfels = 250;
  constexpr float kRadiusM = 12;
  constexpr PosePrior kDrift{{}, 0.7, 0.15};
  constexpr int kLongestRest = 8;
  rest_ = std::max(rest_ - 1, 0);
  const Keyframe& now = graph[newest];
  const auto stranger = rest_ > 0 ? std::nullopt : nearest_stranger(graph, now.pose, around);
  if (!stranger) return std::nullopt;

  const std::vector<Link> company = company_of(graph, *stranger, around);
  merge_views(graph, pick_views(graph, company, now.pose, now.scan, kViews), now.pose, map_);
  std::vector<TimedSurfel> surfels;
  for (const Surfel& surfel : local.surfels()) {
    if (length(surfel.at) < kRadiusM) surfels.push_back({surfel});
  }
  const std::vector<Match> matches =
      search_poses(sample_of(surfels, kSurfels), map_, kDrift, 2 * kDrift.yaw_rad);
  rest_ = failures_ = is_convincing(matches) ? 0 : std::min(failures_ + 1, kLongestRest);
  if (failures_ > 0) return std::nullopt;
  return closure_of(graph, *stranger, newest, matches[0]);
}

std::optional<Closure> LoopFinder::find_revisit(const KeyframeMap& graph, KeyframeId newest,
                                                const std::vector<Link>& in_use) {
  constexpr std::size_t kViews = 4;
  constexpr std::size_t kSurfels = 150;
  constexpr PosePrior kDrift{{}, 0.05, 0.03};
  constexpr double kLeastFit = 0.35;
  constexpr double kLeastEigenvalue = 4;
  const Keyframe& now = graph[newest];
  std::vector<Link> earlier;
  for (const Link& link : in_use) {
    if (!is_same_visit(graph[link.to], now) && earlier.size() < kViews) earlier.push_back(link);
  }
  if (earlier.empty()) return std::nullopt;
  merge_views(graph, earlier, now.pose, map_);
  const Match match = align(sample_of(now.view->surfels, kSurfels), map_, kDrift, {});
  if (match.fit < kLeastFit || match.min_eigenvalue < kLeastEigenvalue) return std::nullopt;
  return closure_of(graph, earlier[0].to, newest, match);
}

}  // namespace navmend::slam
