#include "lidar/blind_habit.hpp"

#include <algorithm>

namespace navmend::lidar {
namespace {

/// An echo stays within this many bins of its middle: 4 cm up to 50 cm, and 8% beyond.
constexpr int kEchoHalfWidthBins = 4;
/// A dark or slanted body gives an echo in only some scans.
constexpr double kLeastEchoShare = 0.15;

}  // namespace

BeamHabit habit_of(const RangeCounts& counts, double max_body_m) {
  BeamHabit habit;
  if (counts.scans == 0) {
    habit.scene_share = 1;  // Nothing is known of it.
    return habit;
  }
  const double scans = counts.scans;
  const int last_bin = RangeCounts::bin_of(static_cast<float>(max_body_m));
  std::uint32_t most = 0;
  for (int bin = 0; bin <= last_bin; ++bin) {
    const int first = std::max(bin - kEchoHalfWidthBins, 0);
    const int end = std::min(bin + kEchoHalfWidthBins + 1, RangeCounts::kBins);
    const std::uint32_t inside = counts.returns_in(first, end);
    if (inside <= most || inside < kLeastEchoShare * scans) continue;
    most = inside;
    const auto* const peak = std::max_element(&counts.returns[first], counts.returns.data() + end);
    habit = {first, end, RangeCounts::range_of(static_cast<int>(peak - counts.returns.data()))};
  }
  habit.echo_share = most / scans;
  habit.scene_share = (counts.returns_in() - most) / scans;
  return habit;
}

double range_quantile_m(const RangeCounts& counts, double share) {
  const double wanted = share * counts.returns_in();
  double below = 0;
  for (int bin = 0; bin < RangeCounts::kBins; ++bin) {
    below += counts.returns[bin];
    if (below > 0 && below >= wanted) return RangeCounts::range_of(bin);
  }
  return kInf;
}

void add_returns(RangeCounts& pool, const RangeCounts& counts, int first_bin) {
  for (int bin = first_bin; bin < RangeCounts::kBins; ++bin)
    pool.returns[bin] += counts.returns[bin];
}

}  // namespace navmend::lidar
