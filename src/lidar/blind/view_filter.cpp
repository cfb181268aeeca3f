#include "lidar/blind/view_filter.hpp"

#include <algorithm>
#include <limits>

namespace navmend::lidar {
namespace {

/// A range has changed when it moves by more than scanners' noise.
constexpr float kChangeM = 0.03F;
constexpr float kChangeShareOfRange = 0.02F;
/// A new view needs this share of the scene's returns changed, and this share of all beams.
constexpr double kChangedShareOfScene = 0.4;
constexpr double kChangedShareOfBeams = 0.03;
constexpr double kLeastViewStepM = 0.02;
constexpr double kLeastViewTurnRad = radians(0.5);

}  // namespace

void resample(const Scan& scan, const BeamFan& fan, Ranges& ranges_m) {
  const BeamFan own = scan.fan();
  ranges_m.resize(fan.count);
  const bool is_same = own.matches(fan);
  if (is_same && scan.bounds_m.empty()) {
    // Scan::range_m() without branches.
    const float least_m = std::max(scan.range_min_m, std::numeric_limits<float>::min());
    const float most_m = scan.range_max_m > 0 ? scan.range_max_m : kInff;
    std::transform(scan.ranges_m.begin(), scan.ranges_m.end(), ranges_m.begin(), [=](float m) {
      const float within_m = m <= most_m ? m : kInff;
      return m >= least_m ? within_m : (m == -kInff ? m : kInff);
    });
    return;
  }
  for (std::size_t beam = 0; beam < fan.count; ++beam) {
    const std::optional<std::size_t> source = is_same ? beam : own.nearest(fan.angle_rad(beam));
    const float range_m = source ? scan.measured_m(*source) : kNaNf;
    ranges_m[beam] = source && std::isnan(range_m) ? kInff : range_m;
  }
}

bool ViewFilter::add(const Ranges& ranges_m, const std::optional<Pose2>& pose) {
  if (view_pose_ && pose) {
    const Pose2 step = view_pose_->inverse() * *pose;
    if (step.distance_m() < kLeastViewStepM && std::abs(step.yaw_rad) < kLeastViewTurnRad) {
      return false;
    }
  }
  if (!scene_has_changed(ranges_m)) return false;
  view_m_ = ranges_m;
  view_pose_ = pose;
  return true;
}

bool ViewFilter::scene_has_changed(const Ranges& ranges_m) const {
  // Without branches, so that it is vectorized.
  const Ranges& before_m = view_m_.empty() ? ranges_m : view_m_;
  const auto max_body_m = static_cast<float>(max_body_m_);
  int comparable = 0;
  int changed = 0;
  int unchanged = 0;
  int returns = 0;
  for (std::size_t beam = 0; beam < ranges_m.size(); ++beam) {
    const float now_m = ranges_m[beam];
    const float step_m = std::abs(now_m - before_m[beam]);
    const int is_comparable = step_m < kInff ? 1 : 0;
    const int has_changed = step_m > kChangeM + kChangeShareOfRange * now_m ? 1 : 0;
    returns += std::abs(now_m) < kInff ? 1 : 0;
    comparable += is_comparable;
    changed += is_comparable & has_changed;
    unchanged += is_comparable & (1 - has_changed) & (now_m > max_body_m ? 1 : 0);
  }
  const double enough = kChangedShareOfBeams * static_cast<double>(ranges_m.size());
  // Nothing to compare with: the first view, or the scene has left the beams that saw it.
  if (view_m_.empty() || comparable < enough) return returns >= enough;
  return changed >= enough && changed >= kChangedShareOfScene * (changed + unchanged);
}

}  // namespace navmend::lidar
