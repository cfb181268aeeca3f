#include "track/cadence.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "navmend/track/options.hpp"

namespace navmend::track {
namespace {

constexpr double kHoleIntervals = 4.5;  // Up to three lost poses are bridged.

/// The mean of the intervals from `least_s` to `most_s`, and how many those are.
std::pair<double, std::size_t> mean_within(const std::vector<double>& sorted_s, double least_s,
                                           double most_s) {
  const auto first = std::lower_bound(sorted_s.begin(), sorted_s.end(), least_s);
  const auto last = std::upper_bound(first, sorted_s.end(), most_s);
  double sum_s = 0;
  std::for_each(first, last, [&](double interval_s) { sum_s += interval_s; });
  return {sum_s / static_cast<double>(last - first), last - first};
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
  const double median_s = intervals_s[(count - 1) / 2];
  auto [interval_s, steady] = mean_within(intervals_s, 0.5 * median_s, 1.5 * median_s);
  const double burst_s =
      mean_within(intervals_s, 0, kHoleIntervals * intervals_s[count * 4 / 5]).first;
  if (steady < count * 2 / 3 || burst_s > 2 * interval_s) interval_s = burst_s;

  const double rate_hz = 1 / interval_s;
  if (rate_hz > kFastestOwnHz) return kThinnedHz;
  const double whole_hz = rate_hz >= 1 ? std::round(rate_hz) : 1 / std::round(interval_s);
  const double rounded_hz = std::abs(whole_hz / rate_hz - 1) < 0.03 ? whole_hz : rate_hz;
  return std::max(rounded_hz, Shape::kLeastRateHz);
}

bool shows_rate(std::size_t intervals, double span_s) {
  return (intervals >= 20 && span_s >= 1) || (intervals >= 10 && span_s >= 9);
}

Cadence::Step Cadence::next(Time time) {
  constexpr double kMostDisorderS = 1;
  constexpr double kShare = 0.1;
  const double gap_s = std::abs(to_seconds(time) - to_seconds(last_)) > 1e6
                           ? to_seconds(time) - to_seconds(last_)
                           : to_seconds(time - last_);
  const double hole_s = kHoleIntervals * std::max(period_s_, interval_s_);
  if (has_started_ && gap_s <= 0 && gap_s >= -std::max(kMostDisorderS, hole_s)) return Step::kStale;

  last_ = time;
  if (has_started_ && gap_s > 0) interval_s_ += kShare * (std::min(gap_s, hole_s) - interval_s_);
  if (!has_started_ || gap_s < 0 || gap_s > hole_s) {
    last_row_ = time;
    return std::exchange(has_started_, true) ? Step::kHole : Step::kFirst;
  }
  if (to_seconds(time - last_row_) < period_s_ - std::min(period_s_, interval_s_) / 2) {
    return Step::kBetween;
  }
  last_row_ = time;
  return Step::kRow;
}

}  // namespace navmend::track
