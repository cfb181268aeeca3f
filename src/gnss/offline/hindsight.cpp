#include "navmend/gnss/detail/offline/hindsight.hpp"

#include <algorithm>

#include "navmend/gnss/detail/offline/closed_paths.hpp"

namespace navmend::gnss {
namespace {

constexpr double kContextS = 10;            // What a Gap looks at beyond each end, at 1 Hz.
constexpr std::size_t kContextEpochs = 12;  // Likewise, for a slower receiver.
constexpr std::size_t kMaxHeld = 100'000;
constexpr float kBetterClosure = 3;
constexpr float kFailedAidWidening =
    2;  // What stalls or spins a wheel may well upset the robot too.

float period_s_of(const FixEpoch& epoch) {
  return epoch.period > Duration{} ? seconds(epoch.period) : 1;
}

/// The far end has settled what the causal bridge could only suspect, or judge by its own trials.
AidFaults in_hindsight(const AidFaults& causal, bool is_aided) {
  AidFaults kept;
  for (const Aid aid : kFixAids) {
    const AidFault least = is_aided ? AidFault::kSilent : AidFault::kContradictsFixes;
    if (causal[aid] >= least) kept.raise(aid, causal[aid]);
  }
  return kept;
}

}  // namespace

Hindsight::Hindsight(const BridgeOptions& options, Smoother* smoother, TakeEpoch take)
    : options_(options),
      patience_(from_seconds(options.max_distrust_s + kContextS)),
      smoother_(smoother),
      take_(std::move(take)) {}

void Hindsight::push(FixEpoch&& epoch) {
  if (epoch.receipt.clock_reset) finish();
  if (!epoch.was_silent()) drop_overtaken(epoch);
  advance_to(epoch.time());
  if (epoch.is_measured()) last_measured_ = epoch.time();
  const bool restarts = epoch.receipt.status == FixStatus::kRestart;
  held_.push_back(std::move(epoch));
  if (restarts) accept_candidate_track();
  settle(/*at_end=*/false);
  // A receiver may repeat a stale fix, or a stamp, for hours.
  const auto waits_too_long = [&] {
    return settled_ > 0 && to_seconds(held_[scanned_ - 1].time() - held_[settled_ - 1].time()) >
                               2 * options_.max_outage_s + options_.max_distrust_s;
  };
  if (held_.size() > kMaxHeld || waits_too_long()) finish();
}

void Hindsight::advance_to(Time now) {
  if (!last_measured_ || held_.empty()) return;
  const Duration max_outage = from_seconds(options_.max_outage_s);
  if (now - *last_measured_ > std::max(max_outage, 2 * held_.back().period)) leave_gap_open();
}

void Hindsight::finish() {
  settle(/*at_end=*/true);
  give_out(held_.size());
  last_measured_.reset();
}

// An epoch that was only late to be recorded is not lost.
void Hindsight::drop_overtaken(const FixEpoch& arrived) {
  while (held_.size() > scanned_ && held_.back().was_silent() &&
         held_.back().time() > arrived.time() - arrived.period / 4) {
    held_.pop_back();
  }
}

void Hindsight::leave_gap_open() {
  const auto first =
      std::find_if(held_.rbegin(), held_.rend(), std::mem_fn(&FixEpoch::is_measured)).base();
  held_.erase(std::remove_if(first, held_.end(), std::mem_fn(&FixEpoch::was_silent)), held_.end());
  for (auto epoch = held_.rbegin(); epoch != held_.rend() && !epoch->is_measured(); ++epoch) {
    epoch->receipt = {};
    epoch->receipt.fix = *epoch->sample.get<Fix>();
  }
  scanned_ = std::min(scanned_, held_.size());
  finish();
}

// The fixes since the jump were right after all, so the jump lies before the first of them.
void Hindsight::accept_candidate_track() {
  FixEpoch* first = &held_.back();
  const Time since = first->trusted_since;
  for (auto epoch = held_.rbegin(); epoch != held_.rend() && epoch->time() >= since; ++epoch) {
    if (epoch->receipt.status != FixStatus::kJump) continue;
    first->receipt.status = FixStatus::kTrusted;
    first = &*epoch;
    first->receipt.status = FixStatus::kRestart;
    first->receipt.fix.suspect = false;
  }
}

/// Bridges the gaps whose far side is known, and gives out what no later gap can need.
void Hindsight::settle(bool at_end) {
  const auto is_past = [&](std::size_t older, std::size_t newer) {
    return newer >= older + kContextEpochs && held_[newer].time() - held_[older].time() > patience_;
  };
  while (scanned_ < held_.size() && (at_end || is_past(scanned_, held_.size() - 1))) {
    const std::size_t index = scanned_++;
    if (!held_[index].is_trusted()) continue;
    const auto lost = [](const FixEpoch& epoch) { return !epoch.is_measured(); };
    const auto begin = held_.begin();
    const bool ends_gap = settled_ > 0 && std::any_of(begin + settled_, begin + index, lost);
    settled_ = 1 + (ends_gap && smoother_ != nullptr ? close_gap(settled_ - 1, index) : index);
    scanned_ = settled_;
  }
  // Before the first trusted fix there is no gap to bridge.
  std::size_t done = settled_ == 0 ? scanned_ : 0;
  while (done < settled_ && is_past(done, settled_ - 1)) ++done;
  give_out(done);
}

/// Returns the trusted fix that the bridge ends at, which may lie beyond `after`.
std::size_t Hindsight::close_gap(std::size_t before, std::size_t after) {
  FixTrack track(held_.begin(), held_.end());
  const float widening = std::max(held_[after - 1].widening, held_[after].widening);
  mark_wrong_ends(track, before, after);

  const float period_s = period_s_of(held_[after]);
  const float ends_error_m =
      std::abs(held_[after].receiver_error_m - held_[before].receiver_error_m);
  const auto [gap, model, aid_faults] =
      smoother_->bridge(track, before, after, period_s, ends_error_m);
  const ClosedPaths paths(held_[before], held_[after],
                          gap.plane().offset_m(gap.plane().locate(track[after].fix)), ends_error_m);
  const AidFaults lasting = in_hindsight(held_[after - 1].receipt.aid_faults, /*is_aided=*/false);
  const bool has_failed_aid =
      !gap.is_aided() && (aid_faults.has(AidFault::kMissesFarEnd) || lasting.any());
  const float untried_noise_m = combined_m(gap.error_gain(0) * new_noise_m(before, -1),
                                           gap.error_gain(1) * new_noise_m(after, 1));
  for (std::size_t i = before + 1; i < after; ++i) {
    Receipt& receipt = held_[i].receipt;
    Fix& fix = receipt.fix;
    const float share = gap.share(fix.time);
    if (held_[i].is_measured() || !(share > 0 && share < 1) || !fix.has_position()) continue;
    Prediction prediction = model->predict(gap, fix.time);
    if (has_failed_aid) prediction.bound_m *= kFailedAidWidening;
    const bool paths_lead = paths.improve(held_[i], prediction);
    receipt.aid_faults = in_hindsight(receipt.aid_faults, paths_lead || gap.is_aided());
    receipt.aid_faults.raise(paths_lead ? paths.faults() : aid_faults);
    // Each end's error fades towards the other end.
    const float receiver_error_m =
        held_[before].receiver_error_m * (1 - share) + held_[after].receiver_error_m * share;
    prediction.bound_m = combined_m(
        combined_m(prediction.bound_m * widening, 4 * share * (1 - share) * untried_noise_m),
        receiver_error_m);
    if (receipt.replaced) {
      gap.plane().place(prediction, fix);
    } else if (fix.origin == Origin::kEstimated) {
      fix.bound_m = gap.plane().bound_m(fix, prediction);
    }
  }
  return after;
}

/// How far the fixes beside a gap scatter, if the receiver says that they are worse than those that
/// most trials were cut from. A mere offset is in the receiver's error already.
float Hindsight::new_noise_m(std::size_t end, int outward) const {
  constexpr std::size_t kEpochs = 3;
  float most_m = 0;
  for (std::size_t i = end, seen = 0; i < held_.size() && seen < kEpochs; i += outward, ++seen) {
    if (!held_[i].receipt.changes_error) most_m = std::max(most_m, held_[i].miss_m);
  }
  return std::min(held_[end].error_rise_m, 2 * most_m);
}

// Fixes between a gap and a jump close to it are wrong, if the gap closes far better without them.
void Hindsight::mark_wrong_ends(FixTrack& track, std::size_t& before, std::size_t& after) {
  const float period_s = period_s_of(held_[after]);
  for (std::size_t* end : {&before, &after}) {
    // The trusted fixes on the near and the far side of the nearest jump.
    const int outward = end == &after ? 1 : -1;
    std::size_t near = *end;
    std::size_t far = near + outward;
    for (; far < track.size(); far += outward) {
      if (!track[far].trusted) continue;
      if (track[std::max(near, far)].jumped) break;
      near = far;
    }
    if (far >= track.size()) continue;
    const double run_s = std::abs(to_seconds(track[near].fix.time - track[*end].fix.time));
    if (run_s > options_.max_distrust_s) continue;

    const Vec2 missed_m = Gap(track, before, after, period_s).misclosure_m();
    const Vec2 jump_m =
        Gap(track, std::min(near, far), std::max(near, far), period_s).misclosure_m();
    if (kBetterClosure * (missed_m + jump_m).norm() > missed_m.norm()) continue;
    for (; *end != far; *end += outward) {
      if (!track[*end].trusted) continue;
      track[*end].trusted = false;
      held_[*end].receipt.status = FixStatus::kJump;
      held_[*end].receipt.fix.suspect = true;
    }
  }
}

void Hindsight::give_out(std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    take_(std::move(held_.front()));
    held_.pop_front();
  }
  settled_ -= std::min(settled_, count);
  scanned_ -= std::min(scanned_, count);
}

}  // namespace navmend::gnss
