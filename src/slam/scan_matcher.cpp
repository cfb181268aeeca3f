#include "navmend/slam/detail/scan_matcher.hpp"

#include <algorithm>

#include "navmend/slam/detail/view_picking.hpp"
#include "slam/pose_search.hpp"

namespace navmend::slam {

using scan2d::distance_m;
using scan2d::separation_m;
using scan2d::surfels_of;
using scan2d::TimedSurfel;
using scan2d::View;

namespace {

constexpr std::size_t kMatchedSurfels = 250;
constexpr std::size_t kFewestSurfels = 5;
constexpr double kLostFit = 0.2;

/// Views this far apart along links still agree well enough to be matched against together.
constexpr double kTrustedWayM = 7.5;

}  // namespace

MatchedScan ScanMatcher::track(Scan scan, MatchedScan* previous) {
  MatchedScan frame;
  frame.scan = std::move(scan);
  body_.apply(frame.scan);
  const std::array<PosePrior, 2> steps = motion_.predict(frame.scan.odom_from_scanner);
  frame.deskew = {sweeps_.sweep(), steps[0].pose};
  frame.view = std::make_shared<View>(frame.scan, frame.deskew);
  if (previous == nullptr) {
    frame.anchor = graph_.add({}, frame.view, frame.number);
    gather_local_map(frame.anchor);
    return frame;
  }

  const Match found = match(frame, previous->anchor_from_scanner, steps);
  frame.number = previous->number + 1;
  frame.stretch = previous->stretch + (frame.lost ? 1 : 0);
  frame.anchor = previous->anchor;
  frame.anchor_from_scanner = found.pose;
  frame.step = previous->anchor_from_scanner.inverse() * found.pose;
  frame.reckoned = previous->reckoned * frame.step;
  frame.fit = static_cast<float>(found.fit);

  motion_.update(frame.step, found.min_eigenvalue);
  if (frame.lost) {
    sweeps_.interrupt();
  } else {
    constexpr double kFitRate = 0.1;
    usual_fit_ += kFitRate * (found.fit - usual_fit_);
    sweeps_.add(frame.scan, frame.step);
    deskew_again(*previous, frame);
  }
  if (needs_keyframe(frame)) {
    add_keyframe(frame);
    close_loops(frame.anchor);
  }
  return frame;
}

Match ScanMatcher::match(MatchedScan& frame, const Pose2& last_pose,
                         const std::array<PosePrior, 2>& steps) const {
  const bool is_distorted = frame.deskew.sweep.share != 0;
  PosePrior prior = steps[0];
  prior.pose = last_pose * prior.pose;
  prior.twist_rad = is_distorted ? 2 * prior.yaw_rad : 0;
  const Match rough =
      best_match(sample_of(frame.view->surfels, kMatchedSurfels), prior, last_pose * steps[1].pose);
  frame.lost = rough.fit < kLostFit;
  if (frame.lost) return {prior.pose};
  if (!is_distorted) return rough;

  // The step that was found straightens the scan better than the one that was guessed.
  frame.deskew.motion = last_pose.inverse() * rough.pose;
  prior.twist_rad = prior.yaw_rad / 2;
  const Match fine = align(sample_of(surfels_of(frame.scan, frame.deskew), kMatchedSurfels), local_,
                           prior, rough.pose);
  frame.deskew.motion.yaw_rad += fine.twist_rad;
  frame.view = std::make_shared<View>(frame.scan, frame.deskew);
  return fine;
}

Match ScanMatcher::best_match(const std::vector<TimedSurfel>& surfels, const PosePrior& prior,
                              const Pose2& second_guess) const {
  constexpr double kPoorShare = 0.85;  // Of the usual fit.
  constexpr double kPoorFit = 0.5;
  constexpr double kAlignReachM = 0.4;
  constexpr double kLeastSpanRad = 0.3;
  if (surfels.size() < kFewestSurfels) return {};

  Match best = align(surfels, local_, prior, prior.pose);
  const auto is_poor = [&] { return best.fit < std::max(kPoorShare * usual_fit_, kPoorFit); };
  const auto consider = [&best](const Match& other) {
    if (other.score > best.score) best = other;
  };
  if (is_poor()) consider(align(surfels, local_, prior, second_guess));
  if (is_poor() || prior.doubt_m() > kAlignReachM) {
    const double span_rad = best.fit < kLostFit ? kPi : kLeastSpanRad + 4 * prior.yaw_rad;
    consider(search_poses(surfels, local_, prior, span_rad)[0]);
  }
  return best;
}

void ScanMatcher::deskew_again(MatchedScan& previous, const MatchedScan& next) {
  constexpr double kTrustInSteps = 0.7;  // Beside the twist that its own match found.
  if (next.deskew.sweep.share == 0 || previous.lost) return;
  const Pose2 central = interpolate(previous.step, next.step, 0.5);
  previous.deskew = {next.deskew.sweep,
                     interpolate(previous.deskew.motion, central, kTrustInSteps)};
  previous.view = std::make_shared<View>(previous.scan, previous.deskew);
  if (graph_[previous.anchor].scan == previous.number) {
    graph_.replace_view(previous.anchor, previous.view);
  }
}

bool ScanMatcher::needs_keyframe(const MatchedScan& frame) const {
  constexpr std::int64_t kLongestWaitScans = 100;  // Even a standing robot's scene changes.
  constexpr std::int64_t kShortestWaitScans = 3;
  constexpr double kSpacingM = 0.25;
  constexpr double kNewSceneFit = 0.6;
  const std::int64_t age = frame.number - graph_[frame.anchor].scan;
  if (age >= kLongestWaitScans) return true;
  if (frame.view->surfels.size() < kFewestSurfels) return false;
  return frame.lost || separation_m(frame.anchor_from_scanner, {}) > kSpacingM ||
         (frame.fit < kNewSceneFit && age >= kShortestWaitScans);
}

void ScanMatcher::add_keyframe(MatchedScan& frame) {
  constexpr double kSlackM = 0.02;  // So that turning on the spot adds to the way too.
  constexpr double kCrossSlackM = 0.05;
  constexpr double kLostSlackM = kTrustedWayM + 0.5;
  constexpr std::size_t kMostLinks = 3;
  const Pose2 pose = pose_of(frame);
  const KeyframeId id = graph_.add(pose, frame.view, frame.number);
  graph_.link(id, frame.anchor,
              frame.anchor_from_scanner.distance_m() + (frame.lost ? kLostSlackM : kSlackM));
  for (const Link& view : local_views_) {
    if (frame.lost || graph_[id].links.size() == kMostLinks) break;
    // Views of earlier visits are linked only once close_loops() has confirmed them.
    if (!is_same_visit(graph_[view.to], graph_[id])) continue;
    graph_.link(id, view.to, distance_m(pose, graph_[view.to].pose) + kCrossSlackM);
  }
  frame.anchor = id;
  frame.anchor_from_scanner = {};
  graph_.prune(id);
  gather_local_map(id);
}

void ScanMatcher::close_loops(KeyframeId newest) {
  std::optional<Closure> closure = loops_.find_detour(graph_, newest, around_, local_);
  if (!closure) closure = loops_.find_revisit(graph_, newest, local_views_);
  if (closure && graph_.close_loop(closure->a, closure->b, closure->a_from_b)) {
    gather_local_map(newest);
  }
}

std::vector<Link> ScanMatcher::neighbourhood(KeyframeId id) const {
  return id == around_.front().to ? around_ : graph_.around(id, kNeighbourhoodM, kMostNeighbours);
}

void ScanMatcher::gather_local_map(KeyframeId newest) {
  constexpr std::size_t kViews = 12;
  around_ = graph_.around(newest, kNeighbourhoodM, kMostNeighbours);
  const auto is_trusted = [](const Link& link) { return link.length_m < kTrustedWayM; };
  const std::vector<Link> trusted(around_.begin(),
                                  std::partition_point(around_.begin(), around_.end(), is_trusted));
  local_views_ = pick_views(graph_, trusted, graph_[newest].pose, graph_[newest].scan, kViews);
  merge_views(graph_, local_views_, graph_[newest].pose, local_);
}

}  // namespace navmend::slam
