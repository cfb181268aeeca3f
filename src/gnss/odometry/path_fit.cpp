#include "navmend/gnss/detail/odometry/path_fit.hpp"

#include <algorithm>

namespace navmend::gnss {
namespace {

constexpr float kPathTrialSpacingS = 2;
constexpr float kRatioMemoryTrials = 40;
constexpr float kRatioPriorTrials = 2;
constexpr float kBoundVariances = 3;  // A 95% circle, over the variance of both axes.
constexpr float kMostRatioRise = 4;
constexpr std::uint32_t kLeastPathTrials = 8;
constexpr float kLeastPathDrift = 0.01F;  // Of the way, however well the trials went.

}  // namespace

PathStep PathFit::with_wander(PathStep step) const noexcept {
  step.move_m2 += filter_.wander_m2(step.dt_s);
  return step;
}

void PathFit::advance(const PathSteps& steps) noexcept {
  latest_ = steps.latest;
  if (!steps.settled.is_known) {
    filter_.advance(steps.settled);
    for (Trial& trial : trials_) trial.horizon = kHorizons;
    return pending_.reset();
  }
  settle(with_wander(steps.settled));
}

bool PathFit::has_estimate() const noexcept {
  return filter_.is_aligned() && latest_.is_known && calibrator_.count() >= kLeastPathTrials;
}

PathEstimate PathFit::estimate() const noexcept {
  if (!has_estimate()) return {};
  const PathStep& step = latest_;
  PathReckoning now = filter_.reckoning();
  now.advance(with_wander(step));
  const float age_s = age_s_ + step.dt_s;
  const float noise_m2 = filter_.noise_m2() + step.unseen_m2;
  const float ratio = weights_for(age_s, [this](std::size_t h) { return ratios_[h]; })[0];
  const float tried_m =
      std::sqrt(square(calibrator_.bound(ratio)) * (now.spread.m2 + noise_m2) +
                (step.tells_way() ? kBoundVariances * filter_.uncalibrated_m2() : 0));
  return {now.at_m,
          now.velocity_mps,
          std::max(tried_m, kLeastPathDrift * now.at_m.norm()) + filter_.misfit_mps() * age_s,
          filter_.turned_rad(),
          now.spread,
          noise_m2};
}

void PathFit::settle(const PathStep& step) noexcept {
  filter_.advance(step);
  age_s_ += step.dt_s;
  since_trial_s_ += step.dt_s;
  for (Trial& trial : trials_) {
    if (!filter_.is_aligned()) trial.horizon = kHorizons;
    if (trial.horizon == kHorizons) continue;
    trial.reckoning.advance(step);
    trial.age_s += step.dt_s;
  }
  if (pending_) learn(*pending_, step);
  pending_.reset();
}

void PathFit::learn(const FixStep& fix, const PathStep& step) noexcept {
  const float noise_m2 = filter_.noise_m2() + step.unseen_m2;
  filter_.correct(fix, step);
  age_s_ = 0;
  if (!filter_.is_aligned()) return;
  for (Trial& trial : trials_) {
    if (trial.horizon == kHorizons) continue;
    trial.reckoning.at_m -= fix.move_m;
    if (trial.age_s >= kHorizonsS[trial.horizon]) score(trial, noise_m2);
  }
  const auto is_over = [](const Trial& trial) { return trial.horizon == kHorizons; };
  auto* const slot = std::find_if(trials_.begin(), trials_.end(), is_over);
  if (slot == trials_.end() || since_trial_s_ < kPathTrialSpacingS) return;
  *slot = {filter_.reckoning(), 0, 0};
  since_trial_s_ = 0;
}

// A trial that ran into an outage is scored where that ends, since real outages are what counts.
void PathFit::score(Trial& trial, float noise_m2) noexcept {
  while (trial.horizon + 1U < kHorizons && trial.age_s >= kHorizonsS[trial.horizon + 1])
    ++trial.horizon;
  const std::size_t horizon = trial.horizon++;
  const float error_m = trial.reckoning.at_m.norm();
  const float ratio = error_m / std::sqrt(trial.reckoning.spread.m2 + noise_m2);
  float& mean = ratios_[horizon][0];
  calibrator_.observe(ratio, mean);
  scored_[horizon] = std::min(scored_[horizon] + 1, kRatioMemoryTrials);
  follow(mean, std::min(ratio, kMostRatioRise * mean) + 1e-3F, 1,
         scored_[horizon] + kRatioPriorTrials);
  // A horizon without trials goes by the one before.
  for (std::size_t next = horizon + 1; next < kHorizons && scored_[next] == 0; ++next)
    ratios_[next][0] = std::max(mean, 1.0F);
  errors_.add(horizon, trial.age_s, error_m);
  // Overlapping trials are highly correlated, so fewer run to the far horizon.
  if (trial.horizon + 1U == kHorizons && trials_started_++ % 2 != 0) trial.horizon = kHorizons;
}

}  // namespace navmend::gnss
