#include "track/decimator.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "navmend/track/detail/options.hpp"

namespace navmend::track {
namespace {

constexpr double kClockworkShare = 0.02;

/// The mean of the intervals from `least_s` to `most_s`, and how many those are.
std::pair<double, std::size_t> mean_within(const std::vector<double>& sorted_s, double least_s,
                                           double most_s) {
  const auto first = std::lower_bound(sorted_s.begin(), sorted_s.end(), least_s);
  const auto last = std::upper_bound(first, sorted_s.end(), most_s);
  double sum_s = 0;
  std::for_each(first, last, [&](double interval_s) { sum_s += interval_s; });
  return {sum_s / static_cast<double>(last - first), last - first};
}

/// The mean of the intervals within this share of the median, if two thirds of them are.
std::optional<double> steady_interval_s(const std::vector<double>& sorted_s, double share) {
  const double median_s = sorted_s[(sorted_s.size() - 1) / 2];
  const auto [mean_s, count] =
      mean_within(sorted_s, (1 - share) * median_s, (1 + share) * median_s);
  return 3 * count >= 2 * sorted_s.size() ? std::optional(mean_s) : std::nullopt;
}

}  // namespace

double natural_rate_hz(std::vector<double> intervals_s) {
  constexpr double kFastestOwnHz = 25.5;
  constexpr double kThinnedHz = 10;
  if (intervals_s.empty()) return kThinnedHz;
  std::sort(intervals_s.begin(), intervals_s.end());

  // A steady stream has its rate in the usual interval, whatever it drops. One that comes in bursts
  // has it in the mean.
  const std::size_t count = intervals_s.size();
  const double burst_s =
      mean_within(intervals_s, 0, kHoleIntervals * intervals_s[count * 4 / 5]).first;
  double interval_s = steady_interval_s(intervals_s, kClockworkShare)
                          .value_or(steady_interval_s(intervals_s, 0.5).value_or(burst_s));
  if (burst_s > 2 * interval_s) interval_s = burst_s;

  const double rate_hz = 1 / interval_s;
  if (rate_hz > kFastestOwnHz) return kThinnedHz;
  const double whole_hz = rate_hz >= 1 ? std::round(rate_hz) : 1 / std::round(interval_s);
  const double rounded_hz = std::abs(whole_hz / rate_hz - 1) < 0.03 ? whole_hz : rate_hz;
  return std::max(rounded_hz, Shape::kLeastRateHz);
}

bool shows_rate(const std::vector<double>& intervals_s) {
  const std::size_t count = intervals_s.size();
  const double span_s = std::accumulate(intervals_s.begin(), intervals_s.end(), 0.0);
  if (count < 10 || span_s < 1) return false;
  if (count >= 40) return true;
  std::vector<double> sorted_s = intervals_s;
  std::sort(sorted_s.begin(), sorted_s.end());
  return steady_interval_s(sorted_s, kClockworkShare).has_value();
}

Decimator::Slot Decimator::next(Time time) {
  constexpr double kShare = 0.1;
  // Nanoseconds keep a repeated stamp exact, but overflow across centuries.
  const double rough_s = to_seconds(time) - to_seconds(last_);
  const double gap_s = std::abs(rough_s) > 1e6 ? rough_s : to_seconds(time - last_);
  const double hole_s = kHoleIntervals * std::max(period_s_, epoch_interval_s_);
  if (has_started_ && gap_s <= 0 && gap_s >= -std::max(kMostDisorderS, hole_s)) return Slot::kStale;

  last_ = time;
  if (has_started_ && gap_s > 0) interval_s_ += kShare * (std::min(gap_s, hole_s) - interval_s_);
  const bool is_hole = !has_started_ || gap_s < 0 || gap_s > hole_s;
  const double epoch_s = is_hole ? hole_s : to_seconds(time - last_epoch_);
  if (!is_hole && epoch_s < period_s_ - std::min(period_s_, interval_s_) / 2) {
    return Slot::kBetween;
  }
  last_epoch_ = time;
  if (!std::exchange(has_started_, true)) return Slot::kFirst;
  if (gap_s > 0) epoch_interval_s_ += kShare * (epoch_s - epoch_interval_s_);
  return is_hole ? Slot::kHole : Slot::kEpoch;
}

}  // namespace navmend::track
