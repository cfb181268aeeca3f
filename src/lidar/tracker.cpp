#include "lidar/tracker.hpp"

#include <algorithm>

#include "lidar/pose_search.hpp"

namespace navmend::lidar {
namespace {

constexpr auto kMatchedSurfels = 250;
constexpr std::size_t kFewestSurfels = 5;

}  // namespace

Frame Tracker::track(Scan scan, Frame* previous) {
  Frame frame;
  frame.scan = std::move(scan);
  if (previous == nullptr) {
    motion_.predict(frame.scan.odom_from_scanner);
    frame.view = std::make_shared<View>(frame.scan, frame.skew);
    add_keyframe(frame, previous);
    return frame;
  }

  frame.number = previous->number + 1;
  frame.anchor = previous->anchor;
  const Match found = match(frame, *previous);
  frame.stretch = previous->stretch + (frame.lost ? 1 : 0);
  frame.anchor_from_scanner = found.pose;
  frame.step = previous->anchor_from_scanner.inverse() * found.pose;
  frame.fit = static_cast<float>(found.fit);

  motion_.update(frame.step, found.grip);
  if (frame.lost) {
    sweeps_.interrupt();
  } else {
    usual_fit_ += 0.1 * (found.fit - usual_fit_);
    sweeps_.add(frame.scan, frame.step);
    straighten_again(*previous, frame);
  }
  if (needs_keyframe(frame)) add_keyframe(frame, previous);
  return frame;
}

Match Tracker::match(Frame& frame, const Frame& previous) {
  std::array<PosePrior, 2> priors = motion_.predict(frame.scan.odom_from_scanner);
  frame.skew = {sweeps_.sweep(), priors[0].pose};
  const bool is_skewed = frame.skew.sweep.share != 0;
  for (PosePrior& prior : priors) {
    prior.pose = previous.anchor_from_scanner * prior.pose;
    if (is_skewed) prior.twist_rad = 2 * prior.yaw_rad;
  }
  const PosePrior& prior = priors[0];
  frame.view = std::make_shared<View>(frame.scan, frame.skew);
  std::vector<TimedSurfel> surfels = sample_of(frame.view->surfels, kMatchedSurfels);

  Match best = align(surfels, local_, prior, prior.pose);
  const auto is_poor = [&] { return best.fit < 0.85 * usual_fit_ || best.fit < 0.5; };
  const auto consider = [&best](const Match& other) {
    if (other.score > best.score) best = other;
  };
  if (surfels.size() >= kFewestSurfels) {
    if (is_poor()) consider(align(surfels, local_, prior, priors[1].pose));
    if (is_poor() || prior.position_m + 3 * prior.yaw_rad > 0.4) {
      const double span_rad = best.fit < 0.2 ? kPi : 0.3 + 4 * prior.yaw_rad;
      consider(search_poses(surfels, local_, prior, span_rad)[0]);
    }
  }
  frame.lost = surfels.size() < kFewestSurfels || best.fit < 0.2;
  if (frame.lost) return {prior.pose};

  if (is_skewed) {
    frame.skew.motion = previous.anchor_from_scanner.inverse() * best.pose;
    surfels = sample_of(surfels_of(frame.scan, frame.skew), kMatchedSurfels);
    PosePrior again = prior;
    again.twist_rad = 0.5 * prior.yaw_rad;
    best = align(surfels, local_, again, best.pose);
    frame.skew.motion.yaw_rad += best.twist_rad;
    frame.view = std::make_shared<View>(frame.scan, frame.skew);
  }
  return best;
}

void Tracker::straighten_again(Frame& previous, const Frame& next) {
  if (next.skew.sweep.share == 0 || previous.lost || !1) return;
  const Pose2 central = interpolate(previous.step, next.step, 0.5);
  previous.skew = {next.skew.sweep, interpolate(previous.skew.motion, central, 0.7)};
  previous.view = std::make_shared<View>(previous.scan, previous.skew);
  if (graph_[previous.anchor].scan == previous.number) {
    graph_.replace_view(previous.anchor, previous.view);
  }
}

bool Tracker::needs_keyframe(const Frame& frame) const {
  const std::int64_t age = frame.number - graph_[frame.anchor].scan;
  if (age >= 100) return true;
  if (frame.view->surfels.size() < kFewestSurfels) return false;
  return frame.lost || separation_m(frame.anchor_from_scanner, {}) > 0.25 ||
         (frame.fit < 0.6 && age >= 3);
}

std::vector<Link> Tracker::neighbourhood(KeyframeId id) const {
  if (!around_.empty() && around_.front().to == id) return around_;
  return graph_.around(id, 25, 400);
}

void Tracker::add_keyframe(Frame& frame, const Frame* previous) {
  const Pose2 pose = previous == nullptr ? Pose2{} : pose_of(frame);
  const KeyframeId id = graph_.add(pose, frame.view, frame.number);
  if (previous != nullptr) {
    const double slack_m = frame.lost ? 8 : 0.02;
    graph_.link(id, frame.anchor, frame.anchor_from_scanner.distance_m() + slack_m);
    for (std::size_t i = 0, links = 0; !frame.lost && i < local_views_.size() && links < 2; ++i) {
      const Keyframe& other = graph_[local_views_[i].to];
      if (local_views_[i].to == frame.anchor || !is_same_visit(other, graph_[id])) continue;
      graph_.link(id, local_views_[i].to, distance_m(pose, other.pose) + 0.05);
      ++links;
    }
  }
  frame.anchor = id;
  frame.anchor_from_scanner = {};

  graph_.prune(id, graph_.around(id, 3, 50));
  gather_local_map(id);
  std::optional<Closure> closure = loops_.find_detour(graph_, id, around_, local_);
  if (!closure) closure = loops_.find_revisit(graph_, id, local_views_);
  if (closure && graph_.close_loop(closure->a, closure->b, closure->a_from_b)) {
    gather_local_map(id);
  }
}

void Tracker::gather_local_map(KeyframeId id) {
  around_.clear();
  around_ = neighbourhood(id);
  const Keyframe& newest = graph_[id];
  std::vector<Link> trusted;
  std::copy_if(around_.begin(), around_.end(), std::back_inserter(trusted),
               [](const Link& link) { return link.length_m < 7.5; });
  local_views_ = pick_views(graph_, trusted, newest.pose, newest.scan, 12);
  const Pose2 from_map = newest.pose.inverse();
  local_.clear();
  for (const Link& view : local_views_) {
    local_.add(graph_[view.to].view->surfels, from_map * graph_[view.to].pose);
  }
}

}  // namespace navmend::lidar
