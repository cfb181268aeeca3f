#include "lidar/blind/range_tally.hpp"

#include <algorithm>
#include <numeric>

namespace navmend::lidar {
namespace {

constexpr int kCentimetreBins = 50;
constexpr float kBinsPerE = 50;

}  // namespace

int RangeCounts::bin_of(float range_m) {
  const float centimetres = range_m * 100;
  const float bin = centimetres < kCentimetreBins
                        ? centimetres
                        : kCentimetreBins + kBinsPerE * std::log(centimetres / kCentimetreBins);
  return static_cast<int>(std::clamp(bin, 0.0F, kBins - 1.0F));
}

double RangeCounts::range_of(int bin) {
  const double middle = bin + 0.5;
  return (bin < kCentimetreBins
              ? middle
              : kCentimetreBins * std::exp((middle - kCentimetreBins) / kBinsPerE)) /
         100;
}

std::uint32_t RangeCounts::returns_in(int first, int end) const {
  return std::accumulate(returns.begin() + first, returns.begin() + end, 0U);
}

double RangeCounts::quantile_m(double share) const {
  const double wanted = share * std::accumulate(returns.begin(), returns.end(), 0.0);
  double below = 0;
  for (int bin = 0; bin < kBins; ++bin) {
    below += returns[bin];
    if (below > 0 && below >= wanted) return range_of(bin);
  }
  return kInf;
}

void RangeCounts::add(const RangeCounts& other) {
  scans += other.scans;
  for (int bin = 0; bin < kBins; ++bin) returns[bin] += other.returns[bin];
}

RangeTally::RangeTally(const BeamFan& fan, bool upside_down)
    : fan_(fan), upside_down_(upside_down), in_scans_(fan.count), in_views_(fan.count) {}

void RangeTally::add_view(const Ranges& ranges_m, const std::optional<Pose2>& pose) {
  count(ranges_m, in_views_);
  ++views_;
  sample_.add(ranges_m);
  if (pose) viewpoints_.add(*pose);
}

void RangeTally::count(const Ranges& ranges_m, std::vector<RangeCounts>& beams) {
  for (std::size_t beam = 0; beam < beams.size(); ++beam) {
    const float range_m = ranges_m[beam];
    if (!std::isnan(range_m)) ++beams[beam].scans;
    if (std::isfinite(range_m)) ++beams[beam].returns[RangeCounts::bin_of(range_m)];
  }
}

}  // namespace navmend::lidar
