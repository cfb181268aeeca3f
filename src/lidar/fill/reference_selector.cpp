#include "lidar/fill/reference_selector.hpp"

#include <algorithm>
#include <utility>

#include "navmend/slam/detail/view_picking.hpp"

namespace navmend::lidar {

using scan2d::Rigid;
using scan2d::View;
using slam::Keyframe;
using slam::KeyframeMap;
using slam::Link;
using slam::MatchedScan;
using slam::pick_views;
using slam::ScanMatcher;

namespace {

/// `way_m` is how far apart the two are along the graph's links, and so how far they have drifted.
ReferenceView reference_to(const View& view, const Pose2& scan_from_view, double way_m,
                           std::int64_t lag) {
  constexpr double kHalvingDistanceM = 0.5;
  constexpr double kHalvingWayM = 10;
  const double weight =
      1 / (1 + scan_from_view.distance_m() / kHalvingDistanceM + way_m / kHalvingWayM);
  const double recency = 1 / (1 + 0.5 * std::log(static_cast<double>(std::abs(lag))));
  return {&view, Rigid(scan_from_view), Rigid(scan_from_view.inverse()), static_cast<float>(weight),
          static_cast<float>(recency)};
}

}  // namespace

const std::vector<ReferenceView>& ReferenceSelector::call(const ScanMatcher& matcher,
                                                          const std::deque<MatchedScan>& frames,
                                                          std::size_t index) {
  // A causal filler studies a scan, and then fills it.
  const std::pair asked(frames[index].number, frames.back().number);
  if (std::exchange(asked_, asked) == asked) return references_;

  const MatchedScan& frame = frames[index];
  const Pose2 pose = matcher.pose_of(frame);
  const Pose2 from_map = pose.inverse();
  references_.clear();
  for (std::size_t lag = 1; lag <= kFarthestLag; lag *= 2) {
    for (const std::size_t at : {index - lag, index + lag}) {
      if (at >= frames.size() || frames[at].stretch != frame.stretch) continue;
      references_.push_back(reference_to(*frames[at].view, from_map * matcher.pose_of(frames[at]),
                                         0, static_cast<std::int64_t>(lag)));
    }
  }
  const auto neighbours = static_cast<std::ptrdiff_t>(references_.size());

  const KeyframeMap& graph = matcher.graph();
  if (std::exchange(picked_for_, graph[frame.anchor].scan) != graph[frame.anchor].scan) {
    picked_ =
        pick_views(graph, matcher.neighbourhood(frame.anchor), pose, frame.number, keyframes_);
  }
  for (const Link& link : picked_) {
    const Keyframe& keyframe = graph[link.to];
    const auto is_it = [&](const ReferenceView& reference) {
      return reference.view == keyframe.view.get();
    };
    if (!keyframe.view || keyframe.scan == frame.number ||
        std::any_of(references_.begin(), references_.begin() + neighbours, is_it)) {
      continue;
    }
    references_.push_back(reference_to(*keyframe.view, from_map * keyframe.pose, link.length_m,
                                       keyframe.scan - frame.number));
  }
  return references_;
}

}  // namespace navmend::lidar
