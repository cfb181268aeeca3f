#include "jobs/start_in_map.hpp"

#include "navmend/data/detail/scan_placer.hpp"
#include "navmend/engine/detail/wiring.hpp"

namespace navmend::jobs {

void StartInMap::add(const Sample& sample) {
  if (const Scan* scan = sample.get<Scan>()) {
    first_scans_.try_emplace(sample.stream->name, scan->odom_from_scanner);
    if (!scan->odom_from_scanner) return;
    odom_from_base_ =
        *scan->odom_from_scanner * scan->base_from_scanner.value_or(Pose2{}).inverse();
  }
  const Pose* pose = sample.get<Pose>();
  if (map_from_odom_ || pose == nullptr || !is_map_frame(sample.frame) ||
      engine::is_ground_truth(*sample.stream)) {
    return;
  }
  const Pose2 planar{pose->x_m, pose->y_m, pose->yaw_rad};
  // Goals and other things also have poses in the map. These are AMCL's and slam_toolbox's.
  const std::string_view name =
      std::string_view(sample.stream->name).substr(sample.stream->name.rfind('/') + 1);
  if (!planar.is_finite()) return;
  if (is_odometry_frame(sample.child_frame)) {
    map_from_odom_ = planar;
  } else if (odom_from_base_ && (name == "pose" || name == "amcl_pose" ||
                                 sample.child_frame.find("base") != std::string::npos)) {
    map_from_odom_ = planar * odom_from_base_->inverse();
  }
}

std::optional<Pose2> StartInMap::of(const std::string& scanner) const {
  const auto first = first_scans_.find(scanner);
  if (!map_from_odom_ || first == first_scans_.end() || !first->second) return std::nullopt;
  return *map_from_odom_ * *first->second;
}

}  // namespace navmend::jobs
