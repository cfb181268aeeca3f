#include "lidar/blind/view_filter.hpp"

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
  const bool same = own.matches(fan);
  ranges_m.resize(fan.count);
  for (std::size_t beam = 0; beam < fan.count; ++beam) {
    const std::optional<std::size_t> source = same ? beam : own.nearest(fan.angle_rad(beam));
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
  double comparable = 0;
  double changed = 0;
  double unchanged = 0;
  double returns = 0;
  for (std::size_t beam = 0; beam < ranges_m.size(); ++beam) {
    const float now_m = ranges_m[beam];
    returns += std::isfinite(now_m) ? 1 : 0;
    if (view_m_.empty() || !std::isfinite(now_m + view_m_[beam])) continue;
    ++comparable;
    if (std::abs(now_m - view_m_[beam]) > kChangeM + kChangeShareOfRange * now_m) {
      ++changed;
    } else if (now_m > max_body_m_) {
      ++unchanged;
    }
  }
  const double enough = kChangedShareOfBeams * static_cast<double>(ranges_m.size());
  // Nothing to compare with: the first view, or the scene has left the beams that saw it.
  if (comparable < enough) return returns >= enough;
  return changed >= enough && changed >= kChangedShareOfScene * (changed + unchanged);
}

}  // namespace navmend::lidar
