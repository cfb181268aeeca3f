#include "navmend/lidar/detail/map_filler.hpp"

#include <algorithm>

#include "lidar/fill/beam_estimator.hpp"
#include "lidar/fill/object_tracker.hpp"
#include "lidar/fill/pose_margins.hpp"
#include "lidar/fill/reference_selector.hpp"
#include "navmend/lidar/scan_model.hpp"

namespace navmend::lidar {

using scan2d::blind_gaps;
using scan2d::Gap;
using scan2d::runs_clockwise;
using scan2d::separation_m;
using scan2d::trial_gap;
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

/// What a scan's trials are worth, up to 1. Those of a standing scanner repeat each other.
float trial_weight_of(const MatchedScan& frame) {
  constexpr double kNewViewM = 0.02;
  return static_cast<float>(std::min(0.1 + separation_m(frame.step, {}) / kNewViewM, 1.0));
}

}  // namespace

struct MapFiller::State {
  State(const FillOptions& options, bool is_causal, std::shared_ptr<const ScanMatcher> shared)
      : causal(is_causal),
        model(options.method == FillMethod::kAuto ? options.model : nullptr),
        own_matcher(shared ? nullptr : std::make_shared<ScanMatcher>(options.initial_pose)),
        matcher(shared ? std::move(shared) : own_matcher),
        references(is_causal ? kCausalViews : kOfflineViews) {
    if (options.map) prior.emplace(*options.map);
  }

  Evidence evidence_for(std::size_t index) {
    const Frame& frame = frames[index];
    return {*frame.matched,
            references.select(*matcher, frames, index),
            frame.prior_from_scanner ? &*prior : nullptr,
            frame.prior_from_scanner.value_or(Pose2{}),
            frame.prior_errors,
            reach_m,
            frame.occupants};
  }

  bool causal;
  std::shared_ptr<const ScanModel> model;
  std::optional<PriorMap> prior;
  std::shared_ptr<ScanMatcher> own_matcher;  ///< Null if the caller runs one.
  std::shared_ptr<const ScanMatcher> matcher;
  ReferenceSelector references;
  ObjectTracker objects;
  UsualView usual_view;
  BeamEstimator estimator{initial_weights()};
  Random random{0};
  float reach_m = 0;

  std::deque<Frame> frames;  ///< Of the held scans, after a few that were delivered.
  std::deque<Scan> held;
  std::size_t unstudied = 0;  ///< So many of the last frames have not been studied yet.
};

MapFiller::MapFiller(const FillOptions& options, bool causal,
                     std::shared_ptr<const ScanMatcher> matcher)
    : Filler(options.max_beam_error_m),
      state_(std::make_unique<State>(options, causal, std::move(matcher))) {}

MapFiller::~MapFiller() = default;

void MapFiller::push(Scan scan) {
  State& state = *state_;
  if (state.own_matcher) state.own_matcher->match(scan);
  Frame frame;
  frame.matched = state.matcher->latest();
  const MatchedScan& matched = *frame.matched;
  if (state.prior) {
    if (state.frames.empty()) state.prior->start_at(state.matcher->start());
    frame.prior_from_scanner =
        state.prior->locate(matched.view->surfels, matched.step, matched.step_covariance);
    frame.prior_errors = pose_errors_of(state.prior->covariance());
  }
  for (const float range_m : matched.scan.ranges_m) {
    if (range_m > state.reach_m && range_m < kInff) state.reach_m = range_m;
  }
  count_scan(matched.lost, frame.prior_from_scanner.has_value());

  const std::size_t ahead = std::min(kLookAheadScans, kMostBeamsHeld / (scan.size() + 1));
  state.frames.push_back(std::move(frame));
  state.held.push_back(std::move(scan));
  ++state.unstudied;
  work_off(state.causal ? 0 : ahead);
}

void MapFiller::finish() { work_off(0); }

void MapFiller::set_weights(const FillWeights& weights) {
  state_->estimator = BeamEstimator(weights);
}

FillWeights MapFiller::weights() const { return state_->estimator.weights(); }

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
  while (state.frames.size() > state.held.size() + ReferenceSelector::kFarthestLag)
    state.frames.pop_front();
}

void MapFiller::study(std::size_t index) {
  State& state = *state_;
  const MatchedScan& frame = *state.frames[index].matched;
  const std::vector<Gap> blind = blind_gaps(frame.scan);
  const Evidence evidence = state.evidence_for(index);
  state.frames[index].occupants = state.objects.update(frame, evidence.references, state.reach_m);
  for (int trial = 0; trial < trials_for(frame.number); ++trial) {
    const Gap gap = trial_gap(frame.scan, blind, state.random);
    if (gap.count == 0) continue;
    const std::vector<Estimate> estimates =
        state.estimator.run_trial(evidence, gap, trial_weight_of(frame), state.random);
    for (std::size_t i = 0; i < gap.count; ++i) {
      count_trial(estimates[i], frame.scan.ranges_m[gap.beam(i, frame.scan.size())]);
    }
  }
}

void MapFiller::fill(std::size_t index, Scan& scan) {
  State& state = *state_;
  const MatchedScan& frame = *state.frames[index].matched;
  if (!frame.lost) scan.map_from_scanner = state.matcher->start() * state.matcher->pose_of(frame);
  state.usual_view.add(frame);
  const std::vector<Gap> blind = blind_gaps(frame.scan);
  if (blind.empty()) return;
  if (state.model) state.model->fill(scan);

  const Evidence evidence = state.evidence_for(index);
  for (const Gap& gap : blind) {
    const std::vector<Estimate> estimates =
        state.estimator.estimate(evidence, gap, state.usual_view.remoteness(frame.scan, gap));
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

}  // namespace navmend::lidar
