#include "navmend/engine/detail/pose_tap.hpp"

namespace navmend::engine {

std::optional<Pose> PoseTap::take(const Sample& sample) {
  if (const Pose* pose = sample.get<Pose>()) return *pose;
  if (const Odometry* odometry = sample.get<Odometry>()) {
    has_poses_ = has_poses_ || !std::isnan(odometry->x_m);
    if (!has_poses_) return std::nullopt;
    return Pose{odometry->time, odometry->x_m, odometry->y_m, kNaN, odometry->yaw_rad};
  }
  const Fix* fix = sample.get<Fix>();
  if (fix == nullptr || fix->origin != Origin::kMeasured || fix->suspect || !fix->has_position()) {
    return std::nullopt;
  }
  const LatLon place{fix->lat_deg, fix->lon_deg};
  if (!frame_) frame_.emplace(place);
  const EastNorth local = frame_->to_local(place);
  return Pose{fix->time, local.east_m, local.north_m};
}

}  // namespace navmend::engine
