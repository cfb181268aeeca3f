#include "track/watch/routine.hpp"

#include <algorithm>
#include <cmath>

#include "navmend/core/numbers.hpp"
#include "navmend/track/options.hpp"

namespace navmend::track {
namespace {

constexpr double kMissUnitM = 0.01;  // Puts 3 micrometres to 40 m into a calibrator's range.

/// Ten times rarer peaks are taken to be 10^this times higher, where none have been seen.
constexpr double kTailIndex = 0.08;

}  // namespace

void Peaks::observe(double score, double row_s) {
  constexpr double kLongestMemoryS = 3600.0 * 10'000;
  seen_s_ = std::min(seen_s_ + row_s, kLongestMemoryS);
  peak_ = std::max(peak_, std::min(score, 1e9));
  if (++rows_in_peak_ < rows_per_peak_) return;
  if (peak_ > highest_.back()) {
    highest_.back() = static_cast<float>(peak_);
    std::inplace_merge(highest_.begin(), highest_.end() - 1, highest_.end(), std::greater<>());
  }
  peak_ = 0;
  rows_in_peak_ = 0;
}

double Peaks::rank_for(double per_hour) const {
  constexpr double kRoutineEveryS = 20;
  constexpr double kLeastRank = 3;
  const double routine = std::clamp<double>(seen_s_ / kRoutineEveryS, kLeastRank, kRoutineRank);
  return std::clamp<double>(per_hour * seen_s_ / 3600, routine, highest_.size());
}

double Peaks::recurring(double per_hour) const {
  return highest_[static_cast<std::size_t>(rank_for(per_hour)) - 1];
}

double Peaks::threshold(double false_alarms_per_hour, double usual) const {
  constexpr double kMargin = 1.2;  // Lets routine sizes that creep up be learnt before they alarm.
  const double expected = std::max(false_alarms_per_hour * seen_s_ / 3600, 1e-9);
  const double unseen =
      std::pow(std::max(1.0, rank_for(false_alarms_per_hour) / expected), kTailIndex);
  const double strictness = WatchOptions::kUsualFalseAlarmsPerHour / false_alarms_per_hour;
  return std::max(kMargin * unseen * recurring(false_alarms_per_hour),
                  usual * std::pow(strictness, kTailIndex));
}

void Peaks::serialize(Archive& archive) {
  archive(highest_, peak_);
  archive.within(seen_s_, 0.0, kInf);
  archive.within(rows_in_peak_, 0, rows_per_peak_);
  Archive::require(std::is_sorted(highest_.rbegin(), highest_.rend()));
}

double Routine::rare_miss_m() const { return kMissUnitM * misses.quantile(0.99F); }

void Routine::observe_miss(double miss_m) {
  // A forecaster's first misses are those of a beginner.
  if (moving_rows == kNoviceRows / 3 || moving_rows == kNoviceRows) {
    misses = Calibrator(misses.quantile(0.9F), kMissHalfLife);
  }
  misses.observe(static_cast<float>(miss_m / kMissUnitM));
  ++moving_rows;
}

void Routine::forget_misses() {
  misses = Calibrator(0, kMissHalfLife);
  moving_rows = 0;
}

void Routine::forget_wheels() {
  wheels = {kWheelClues, 3};
  wheel_rows = 0;
  wheel_turn_rad = 0;
}

void Routine::serialize(Archive& archive) {
  archive(is_trained, misses, jumps, scatter, repeats, yaw_steps, drifts, yaw_drifts, wheels);
  archive.within(recent_miss_m, 0.0, kInf);
  archive.within(wheel_turn_rad, 0.0, kInf);
  archive.count(moving_rows);
  archive.count(wheel_rows);
  archive.count(restless_rows);
  archive.count(resting_rows);
}

}  // namespace navmend::track
