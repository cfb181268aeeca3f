#include "navmend/lidar/map_filler.hpp"

#include <algorithm>

#include "lidar/fill/beam_estimator.hpp"
#include "lidar/fill/reference_selector.hpp"
#include "navmend/lidar/scan_model.hpp"
#include "navmend/slam/detail/map_drawing.hpp"

namespace navmend::lidar {

using scan2d::blind_gaps;
using scan2d::Gap;
using scan2d::runs_clockwise;
using scan2d::separation_m;
using scan2d::trial_gap;
using scan2d::upright;
using slam::draw_map;
using slam::KeyframeMap;
using slam::MatchedScan;
using slam::PriorMap;
using slam::ScanMatcher;

namespace {

constexpr std::size_t kMostBeamsHeld = 2'000'000;
constexpr std::size_t kCausalViews = 64;
constexpr std::size_t kOfflineViews = 80;
static_assert(2 * MapFiller::kLookAheadScans < KeyframeMap::kSafeScans,
              "held scans need their anchors");

/// Three a scan at first, when there is most to learn, and in the end one in four scans.
int trials_for(std::int64_t scan) {
  constexpr std::int64_t kEagerScans = 500;
  constexpr std::int64_t kScansPerSlowdown = 2000;
  if (scan < kEagerScans) return 3;
  return scan % std::min<std::int64_t>(1 + scan / kScansPerSlowdown, 4) == 0 ? 1 : 0;
}

/// A standing scanner shows the same again and again.
float news_in(const MatchedScan& frame) {
  constexpr double kNewViewM = 0.02;
  return static_cast<float>(std::min(0.1 + separation_m(frame.step, {}) / kNewViewM, 1.0));
}

}  // namespace

struct MapFiller::State {
  State(const FillOptions& options, bool is_causal)
      : causal(is_causal),
        initial_pose(options.initial_pose),
        model(options.method == FillMethod::kAuto ? options.model : nullptr),
        references(is_causal ? kCausalViews : kOfflineViews) {
    if (options.map) prior.emplace(*options.map);
  }

  Evidence evidence_for(std::size_t index) {
    const MatchedScan& frame = frames[index];
    return {frame.scan,
            frame.deskew,
            references.call(matcher, frames, index),
            frame.prior_from_scanner ? &*prior : nullptr,
            frame.prior_from_scanner.value_or(Pose2{}),
            reach_m,
            frame.fit,
            objects,
            {frame.number, frame.reckoned}};
  }

  bool causal;
  std::optional<Pose2> initial_pose;
  Pose2 map_from_graph;
  std::shared_ptr<const ScanModel> model;
  std::optional<PriorMap> prior;
  ScanMatcher matcher;
  ReferenceSelector references;
  ObjectTracker objects;
  BeamEstimator estimator;
  Random random{0};
  float reach_m = 0;

  std::deque<MatchedScan> frames;  ///< Of the held scans, after a few that were delivered.
  std::deque<Scan> held;
  std::size_t unstudied = 0;  ///< So many of the last frames have not been studied yet.
};

MapFiller::MapFiller(const FillOptions& options, bool causal)
    : Filler(options.max_beam_error_m), state_(std::make_unique<State>(options, causal)) {}

MapFiller::~MapFiller() = default;

void MapFiller::push(Scan scan) {
  State& state = *state_;
  if (state.frames.empty()) {
    state.map_from_graph = state.initial_pose.value_or(scan.odom_from_scanner.value_or(Pose2{}));
    if (state.prior) state.prior->start_at(state.map_from_graph);
  }
  MatchedScan frame =
      state.matcher.track(upright(scan), state.frames.empty() ? nullptr : &state.frames.back());
  if (state.prior) frame.prior_from_scanner = state.prior->locate(frame.view->surfels, frame.step);
  for (const float range_m : frame.scan.ranges_m) {
    if (range_m > state.reach_m && range_m < kInff) state.reach_m = range_m;
  }
  count_scan(frame.lost, frame.prior_from_scanner.has_value());

  const std::size_t ahead = std::min(kLookAheadScans, kMostBeamsHeld / (scan.size() + 1));
  state.frames.push_back(std::move(frame));
  state.held.push_back(std::move(scan));
  ++state.unstudied;
  work_off(state.causal ? 0 : ahead);
}

void MapFiller::finish() { work_off(0); }

void MapFiller::work_off(std::size_t scans_to_hold) {
  State& state = *state_;
  // Trials run ahead of the filling, so that even the first scan's bounds are calibrated.
  for (; state.unstudied > scans_to_hold / 2; --state.unstudied) {
    study(state.frames.size() - state.unstudied);
  }
  for (; state.held.size() > scans_to_hold; state.held.pop_front()) {
    fill(state.frames.size() - state.held.size(), state.held.front());
    deliver(std::move(state.held.front()));
  }
  while (state.frames.size() > state.held.size() + ReferenceSelector::kFarthestLag) {
    state.frames.pop_front();
    state.objects.forget_before(state.frames.front().number);
  }
}

void MapFiller::study(std::size_t index) {
  State& state = *state_;
  const MatchedScan& frame = state.frames[index];
  const std::vector<Gap> blind = blind_gaps(frame.scan);
  if (blind.empty()) return;
  const Evidence evidence = state.evidence_for(index);
  state.objects.add(evidence.moment, *frame.view, evidence.references, state.reach_m);
  for (int trial = 0; trial < trials_for(frame.number); ++trial) {
    const Gap gap = trial_gap(frame.scan, blind, state.random);
    if (gap.count == 0) continue;
    const std::vector<Estimate> estimates =
        state.estimator.run_trial(evidence, gap, news_in(frame), state.random);
    for (std::size_t i = 0; i < gap.count; ++i) {
      count_trial(estimates[i], frame.scan.ranges_m[gap.beam(i, frame.scan.size())]);
    }
  }
}

void MapFiller::fill(std::size_t index, Scan& scan) {
  State& state = *state_;
  const MatchedScan& frame = state.frames[index];
  if (!frame.lost) scan.map_from_scanner = state.map_from_graph * state.matcher.pose_of(frame);
  const std::vector<Gap> blind = blind_gaps(frame.scan);
  if (blind.empty()) return;
  if (state.model) state.model->fill(scan);

  const Evidence evidence = state.evidence_for(index);
  for (const Gap& gap : blind) {
    const std::vector<Estimate> estimates = state.estimator.estimate(evidence, gap);
    for (std::size_t i = 0; i < gap.count; ++i) {
      const std::size_t upright_beam = gap.beam(i, scan.size());
      const std::size_t beam = runs_clockwise(scan) ? scan.size() - 1 - upright_beam : upright_beam;
      const Estimate& estimate = estimates[i];
      if (std::isnan(estimate.range_m)) continue;
      const bool by_model = !awaits_estimate(scan, beam);
      if (by_model && outweighs_guess(scan.bounds_m[beam], state.estimator.guess_bound_m(i)))
        continue;
      scan.ranges_m[beam] = estimate.range_m;
      scan.bounds_m[beam] = estimate.bound_m;
    }
  }
}

OccupancyGrid MapFiller::map() const {
  return draw_map(state_->matcher.graph(), state_->map_from_graph);
}

}  // namespace navmend::lidar
