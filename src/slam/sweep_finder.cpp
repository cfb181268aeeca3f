#include "navmend/slam/detail/sweep_finder.hpp"

#include <algorithm>

#include "navmend/slam/detail/registration.hpp"

namespace navmend::slam {

using scan2d::separation_m;
using scan2d::surfels_of;
using scan2d::Sweep;

namespace {

/// No deskew comes first. Half the time between scans stands for a log that keeps every other one.
std::vector<Sweep> likely_sweeps(const BeamFan& fan) {
  const auto turn = static_cast<float>(std::min(fan.count * fan.step_rad / (2 * kPi), 1.0));
  std::vector<Sweep> sweeps = {{}, {0, turn}, {0, -turn}, {0, turn / 2}, {0, -turn / 2}};
  if (!fan.is_full_turn()) return sweeps;
  for (const float seam : {0.25F, 0.5F, 0.75F})
    sweeps.insert(sweeps.end(), {{seam, 1}, {seam, -1}});
  return sweeps;
}

}  // namespace

void SweepFinder::add(const Scan& scan, const Pose2& step) {
  constexpr std::size_t kRecentScans = 12;
  constexpr double kTellingM = 0.03;  // Less difference in motion is lost in the noise.
  constexpr double kOverlapM = 1.5;

  Pose2 pose = step;
  if (!recent_.empty()) {
    pose = recent_.back().pose * step;
    recent_.back().motion = interpolate(recent_.back().motion, step, 0.5);
  }
  recent_.push_back({scan, pose, step});
  if (recent_.size() > kRecentScans) recent_.pop_front();
  if (--rest_ > 0 || recent_.size() < 3) return;
  rest_ = 0;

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
  rest_ = std::min(++comparisons_ / 8, 200);
}

void SweepFinder::compare(const Moment& earlier, const Moment& later) {
  constexpr std::size_t kSurfels = 120;
  constexpr double kMargin = 0.1;  // In summed fits: what a sweep must gain over none.
  const std::vector<Sweep> sweeps = likely_sweeps(later.scan.fan());
  scores_.resize(sweeps.size());
  const PosePrior prior{earlier.pose.inverse() * later.pose, 0.05, 0.03};
  for (std::size_t i = 0; i < sweeps.size(); ++i) {
    map_.clear();
    map_.add(surfels_of(earlier.scan, {sweeps[i], earlier.motion}), {});
    const auto surfels = sample_of(surfels_of(later.scan, {sweeps[i], later.motion}), kSurfels);
    scores_[i] += align(surfels, map_, prior, prior.pose).fit;
  }
  const auto best = std::max_element(scores_.begin(), scores_.end());
  best_ = *best > scores_[0] + kMargin ? sweeps[best - scores_.begin()] : Sweep{};
}

}  // namespace navmend::slam
