#include "track/watch/baseline.hpp"

#include <algorithm>
#include <cmath>

#include "navmend/core/detail/numbers.hpp"
#include "navmend/track/detail/options.hpp"

namespace navmend::track {
namespace {

constexpr double kResidualUnitM = 0.01;  // Puts 3 micrometres to 40 m into a calibrator's range.

/// Beyond the peaks that were seen, ten times rarer ones are taken to be 10^this times higher: the
/// quantile estimate of Weissman (1978), with a fixed tail index.
constexpr double kTailIndex = 0.08;

/// Real tracks have glitches that no tail foretells, so thresholds aim at this share of the rate.
constexpr double kAimedShare = 0.1;

double expected_in(double seconds, double per_hour) {
  return kAimedShare * per_hour * seconds / 3600;
}

}  // namespace

void Peaks::observe(double score, double epoch_s) {
  constexpr double kLongestMemoryS = 3600.0 * 10'000;
  seen_s_ = std::min(seen_s_ + epoch_s, kLongestMemoryS);
  peak_ = std::max(peak_, std::min(score, 1e9));
  if (++epochs_in_peak_ < epochs_per_peak_) return;
  if (peak_ > highest_.back()) {
    highest_.back() = static_cast<float>(peak_);
    std::inplace_merge(highest_.begin(), highest_.end() - 1, highest_.end(), std::greater<>());
  }
  peak_ = 0;
  epochs_in_peak_ = 0;
}

double Peaks::rank_for(double per_hour) const {
  constexpr double kLeastRank = 3;
  const double least_rank =
      std::clamp<double>(seen_s_ / recurring_every_s_, kLeastRank, kBaselineRank);
  return std::clamp<double>(expected_in(seen_s_, per_hour), least_rank, highest_.size());
}

double Peaks::recurring(double per_hour) const {
  return highest_[static_cast<std::size_t>(rank_for(per_hour)) - 1];
}

double Peaks::threshold(double false_alarms_per_hour, double usual) const {
  constexpr double kMargin = 1.2;  // Lets usual sizes that creep up be learnt before they alarm.
  const double expected = std::max(expected_in(seen_s_, false_alarms_per_hour), 1e-9);
  const double unseen =
      std::pow(std::max(1.0, rank_for(false_alarms_per_hour) / expected), kTailIndex);
  const double strictness = WatchOptions::kUsualFalseAlarmsPerHour / false_alarms_per_hour;
  return std::max(kMargin * unseen * recurring(false_alarms_per_hour),
                  usual * std::pow(strictness, kTailIndex));
}

void Peaks::serialize(Archive& archive) {
  archive(highest_, peak_);
  archive.within(seen_s_, 0.0, kInf);
  archive.within(epochs_in_peak_, 0, epochs_per_peak_);
  Archive::require(std::is_sorted(highest_.rbegin(), highest_.rend()));
}

double Baseline::p99_residual_m() const { return kResidualUnitM * residuals.quantile(0.99F); }

void Baseline::observe_residual(double residual_m) {
  // A forecaster's residuals shrink fast while it first learns, so the early ones are dropped.
  if (moving_epochs == kWarmUpEpochs / 3 || moving_epochs == kWarmUpEpochs) {
    residuals = Calibrator(residuals.quantile(0.9F), kResidualHalfLife);
  }
  residuals.observe(static_cast<float>(residual_m / kResidualUnitM));
  ++moving_epochs;
}

void Baseline::forget_residuals() {
  residuals = Calibrator(0, kResidualHalfLife);
  moving_epochs = 0;
}

void Baseline::forget_wheels() {
  wheels = {kWheelFeatures, 3};
  wheel_epochs = 0;
  wheel_turn_rad = 0;
}

void Baseline::serialize(Archive& archive) {
  archive(is_trained, residuals, jumps, scatter, repeats, yaw_steps, drifts, yaw_drifts, wheels);
  archive.within(recent_residual_m, 0.0, kInf);
  archive.within(wheel_turn_rad, 0.0, kInf);
  archive.count(moving_epochs);
  archive.count(wheel_epochs);
  archive.count(jittering_epochs);
  archive.count(resting_epochs);
}

}  // namespace navmend::track
