#include "navmend/gnss/detail/offline/closed_paths.hpp"

#include <algorithm>

namespace navmend::gnss {
namespace {

constexpr float kMostMissedBounds = 1.5F;
// An error may arise at one place, whatever the variances say. This share of it is allowed for.
constexpr float kUnevenShare = 0.5F;

}  // namespace

ClosedPaths::ClosedPaths(const FixEpoch& before, const FixEpoch& after, Vec2 move_m,
                         float ends_error_m) {
  if (before.paths == nullptr || after.paths == nullptr || after.paths->from != before.time())
    return;
  east_ = before.paths->east;
  AidFaults missing;
  for (std::size_t path = 0; path < kPathAids.size(); ++path) {
    const PathEstimate& end = after.paths->estimates[path];
    if (!end.exists()) continue;
    const Vec2 missed_m = move_m * east_ - end.offset_m;
    if (missed_m.norm() <= kMostMissedBounds * end.bound_m + ends_error_m) {
      closed_.push_back({path, end, missed_m});
    } else if (kPathAids[path] != Aid::kGyro || !missing.any()) {  // It has the wheels' distances.
      missing.raise(kPathAids[path], AidFault::kMissesFarEnd);
    }
  }
  if (!closed_.empty()) faults_ = missing;
}

bool ClosedPaths::improve(const FixEpoch& lost, Prediction& prediction) const {
  if (closed_.empty() || lost.paths == nullptr) return false;
  BoundedMean mean;
  for (const auto& [path, end, missed_m] : closed_) {
    const PathEstimate& now = lost.paths->estimates[path];
    if (!now.exists()) continue;
    // The conditional mean and variance of this error, given the last. Both are complex numbers.
    const Vec2 covariance_m2 =
        Vec2{now.spread.m2, 0} + now.spread.lever_m_rad2 * (end.offset_m - now.offset_m).conj();
    const Vec2 gain = covariance_m2 / (end.spread.m2 + end.noise_m2);
    const float left_m2 = std::max(now.spread.m2 - dot(gain, covariance_m2), 0.0F);
    const float share = std::min(gain.norm(), 1.0F);
    const float bound_m =
        now.bound_m * std::sqrt((left_m2 + now.noise_m2) / (now.spread.m2 + now.noise_m2)) +
        kUnevenShare * 2 * std::sqrt(share * (1 - share)) * missed_m.norm();
    mean.add((now.offset_m + gain * missed_m) * east_.conj(), now.velocity_mps * east_.conj(),
             bound_m, bound_m);
  }
  if (mean.weight() == 0) return false;
  const float weight = mean.add(prediction.offset_m, prediction.velocity_mps, prediction.bound_m,
                                prediction.bound_m);
  mean.store(prediction);
  return 2 * weight < mean.weight();
}

}  // namespace navmend::gnss
