#include "navmend/slam/detail/sweep_finder.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "navmend/slam/detail/registration.hpp"

namespace navmend::slam {

using scan2d::separation_m;
using scan2d::surfels_of;
using scan2d::Sweep;

namespace {

/// Whether hardly any of a scan's returns lie on one side of a seam, so that it cannot show.
bool hides_seam(const Scan& scan, float seam) {
  const auto returns = [](auto first, auto last) {
    return std::count_if(first, last, [](float range_m) { return std::isfinite(range_m); });
  };
  const auto at = scan.ranges_m.begin() + static_cast<std::ptrdiff_t>(seam * scan.size());
  const auto before = returns(scan.ranges_m.begin(), at);
  const auto after = returns(at, scan.ranges_m.end());
  return 20 * std::min(before, after) <= before + after;
}

}  // namespace

// No sweep comes first, then the whole one in each direction. Half the time between scans stands
// for a log that keeps every other scan. Few drivers start a scan anywhere but at the sweep's seam.
void SweepFinder::list_candidates(const BeamFan& fan) {
  const auto turn = static_cast<float>(std::min(fan.count * fan.step_rad / (2 * kPi), 1.0));
  const double sweeps = fan.is_full_turn() ? 0 : -1;
  candidates_ = {{{}, 0},
                 {{0, turn}, sweeps},
                 {{0, -turn}, sweeps},
                 {{0, turn / 2}, sweeps - 0.5},
                 {{0, -turn / 2}, sweeps - 0.5}};
  if (!fan.is_full_turn()) return;
  for (const auto& [seam, log_odds] : {std::pair(0.5F, -3.0), {0.25F, -4.0}, {0.75F, -4.0}}) {
    candidates_.insert(candidates_.end(), {{{seam, 1}, log_odds}, {{seam, -1}, log_odds}});
  }
}

SweepFinder::TimeErrors SweepFinder::time_errors(const Scan& scan) const {
  TimeErrors returns{};
  float count = 1e-3F;
  for (std::size_t beam = 0; beam < scan.size(); ++beam) {
    if (!std::isfinite(scan.ranges_m[beam])) continue;
    ++returns[beam * returns.size() / scan.size()];
    ++count;
  }
  TimeErrors errors{};
  for (const Candidate& candidate : candidates_) {
    if (!candidate.is_plausible()) continue;
    TimeErrors apart{};
    float mean = 0;
    for (std::size_t i = 0; i < apart.size(); ++i) {
      apart[i] = candidate.sweep.time_of(i, apart.size()) - best_.time_of(i, apart.size());
      mean += apart[i] * returns[i] / count;
    }
    for (std::size_t i = 0; i < apart.size(); ++i) {
      errors[i] = std::max(errors[i], std::abs(apart[i] - mean));
    }
  }
  return errors;
}

void SweepFinder::add(const Scan& scan, const Pose2& step) {
  constexpr std::size_t kRecentScans = 12;
  constexpr double kTellingM = 0.03;  // Less difference in motion is lost in the noise.
  constexpr double kOverlapM = 1.5;

  if (candidates_.empty()) list_candidates(scan.fan());
  Pose2 pose = step;
  if (!recent_.empty()) {
    pose = recent_.back().pose * step;
    recent_.back().motion = interpolate(recent_.back().motion, step, 0.5);
  }
  recent_.push_back({scan, pose, step});
  if (recent_.size() > kRecentScans) recent_.pop_front();
  if (--wait_ > 0 || recent_.size() < 3) return;
  wait_ = 0;

  // The newest scan's motion is known from one side only, so it waits.
  const Moment& later = recent_[recent_.size() - 2];
  const Moment* earlier = nullptr;
  double most_m = kTellingM;
  for (std::size_t i = 0; i + 2 < recent_.size(); ++i) {
    const double unlike_m = separation_m(recent_[i].motion, later.motion);
    if (unlike_m > most_m && separation_m(recent_[i].pose, later.pose) < kOverlapM) {
      most_m = unlike_m;
      earlier = &recent_[i];
    }
  }
  if (earlier == nullptr) return;
  compare(*earlier, later);
  const bool is_settled = std::count_if(candidates_.begin(), candidates_.end(),
                                        std::mem_fn(&Candidate::is_plausible)) == 1;
  wait_ = std::min(++comparisons_ / (is_settled ? 8 : 40), 200);
}

void SweepFinder::compare(const Moment& earlier, const Moment& later) {
  constexpr std::size_t kSurfels = 120;
  constexpr double kLogOddsPerFit = 10;
  const PosePrior prior{earlier.pose.inverse() * later.pose, 0.05, 0.03};
  std::vector<double> fits;
  for (Candidate& candidate : candidates_) {
    const Sweep& sweep = candidate.sweep;
    // A seam among blind beams fits as the usual one does. Rounding must not decide between them,
    // since they time the blind beams a whole period apart.
    if (sweep.seam != 0 && hides_seam(earlier.scan, sweep.seam) &&
        hides_seam(later.scan, sweep.seam)) {
      fits.push_back(fits[sweep.share > 0 ? 1 : 2]);
    } else {
      map_.clear();
      map_.add(surfels_of(earlier.scan, {sweep, earlier.motion}), {});
      const auto surfels = sample_of(surfels_of(later.scan, {sweep, later.motion}), kSurfels);
      fits.push_back(align(surfels, map_, prior, prior.pose).fit);
    }
    candidate.log_odds += kLogOddsPerFit * fits.back();
  }
  const Candidate best = *std::max_element(
      candidates_.begin(), candidates_.end(),
      [](const Candidate& a, const Candidate& b) { return a.log_odds < b.log_odds; });
  for (Candidate& candidate : candidates_) candidate.log_odds -= best.log_odds;
  best_ = best.sweep;
}

}  // namespace navmend::slam
