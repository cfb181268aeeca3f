#include "navmend/lidar/blind_tally.hpp"

#include <algorithm>
#include <numeric>

namespace navmend::lidar {
namespace {

constexpr int kCentimetreBins = 50;
constexpr float kBinsPerE = 50;

/// A range has changed when it moves by more than scanners' noise.
constexpr float kChangeM = 0.03F;
constexpr float kChangeShareOfRange = 0.02F;
/// A new view needs this share of the scene's returns changed, and this share of all beams.
constexpr double kChangedShareOfScene = 0.4;
constexpr double kChangedShareOfBeams = 0.03;
constexpr double kLeastViewStepM = 0.02;
constexpr double kLeastViewTurnRad = radians(0.5);
constexpr std::size_t kMostViewpoints = 1000;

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

BlindTally::BlindTally(const BeamFan& fan, double max_body_m)
    : fan_(fan),
      max_body_m_(max_body_m),
      in_scans_(fan.count),
      in_views_(fan.count),
      ranges_m_(fan.count) {}

void BlindTally::add(const Scan& scan) {
  resample(scan);
  count(in_scans_);
  if (!is_new_view(scan)) return;

  count(in_views_);
  view_m_ = ranges_m_;
  view_pose_ = scan.odom_from_scanner;
  upside_down_ = scan.upside_down;
  if (view_pose_ && views_ % viewpoint_stride_ == 0) viewpoints_.push_back(*view_pose_);
  ++views_;
  if (viewpoints_.size() == kMostViewpoints) {
    for (std::size_t i = 0; i < kMostViewpoints / 2; ++i) viewpoints_[i] = viewpoints_[2 * i];
    viewpoints_.resize(kMostViewpoints / 2);
    viewpoint_stride_ *= 2;
  }
}

void BlindTally::resample(const Scan& scan) {
  const BeamFan own = scan.fan();
  const bool same = own.matches(fan_);
  for (std::size_t beam = 0; beam < fan_.count; ++beam) {
    const std::optional<std::size_t> source = same ? beam : own.nearest(fan_.angle_rad(beam));
    const float range_m = source ? scan.measured_m(*source) : kNaNf;
    ranges_m_[beam] = !source || std::isfinite(range_m) ? range_m : kInff;
  }
}

bool BlindTally::is_new_view(const Scan& scan) const {
  if (view_pose_ && scan.odom_from_scanner) {
    const Pose2 step = view_pose_->inverse() * *scan.odom_from_scanner;
    if (step.distance_m() < kLeastViewStepM && std::abs(step.yaw_rad) < kLeastViewTurnRad) {
      return false;
    }
  }
  double comparable = 0;
  double changed = 0;
  double unchanged = 0;
  double returns = 0;
  for (std::size_t beam = 0; beam < fan_.count; ++beam) {
    const float now_m = ranges_m_[beam];
    returns += std::isfinite(now_m) ? 1 : 0;
    if (view_m_.empty() || !std::isfinite(now_m + view_m_[beam])) continue;
    ++comparable;
    if (std::abs(now_m - view_m_[beam]) > kChangeM + kChangeShareOfRange * now_m) {
      ++changed;
    } else if (now_m > max_body_m_) {
      ++unchanged;
    }
  }
  const double enough = kChangedShareOfBeams * static_cast<double>(fan_.count);
  // Nothing to compare with: the first view, or the scene has left the beams that saw it.
  if (comparable < enough) return returns >= enough;
  return changed >= enough && changed >= kChangedShareOfScene * (changed + unchanged);
}

void BlindTally::count(std::vector<RangeCounts>& beams) const {
  for (std::size_t beam = 0; beam < fan_.count; ++beam) {
    const float range_m = ranges_m_[beam];
    if (!std::isnan(range_m)) ++beams[beam].scans;
    if (std::isfinite(range_m)) ++beams[beam].returns[RangeCounts::bin_of(range_m)];
  }
}

}  // namespace navmend::lidar
