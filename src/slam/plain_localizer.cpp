#include "navmend/slam/detail/plain_localizer.hpp"

#include "navmend/slam/detail/motion_model.hpp"
#include "navmend/slam/detail/prior_map.hpp"

namespace navmend::slam {

using scan2d::separation_m;
using scan2d::SurfelMap;
using scan2d::surfels_of;
using scan2d::TimedSurfel;
using scan2d::upright;

struct PlainLocalizer::State {
  explicit State(const OccupancyGrid& grid) : map(grid) {}

  PriorMap map;
  MotionModel motion;
  SurfelMap keyframe;
  Pose2 odom_from_keyframe;
  Pose2 keyframe_from_scanner;
};

PlainLocalizer::PlainLocalizer(const OccupancyGrid& map, const Pose2& start)
    : state_(std::make_unique<State>(map)) {
  state_->map.start_at(start);
}

PlainLocalizer::~PlainLocalizer() = default;

PlainLocalizer::Poses PlainLocalizer::track(Scan scan) {
  constexpr std::size_t kSurfels = 250;
  constexpr double kKeyframeM = 0.25;
  constexpr double kPoorFit = 0.5;
  State& state = *state_;
  scan.bounds_m.clear();
  const std::vector<TimedSurfel> surfels = surfels_of(upright(scan), {});

  PosePrior prior = state.motion.predict(scan.odom_from_scanner)[0];
  prior.pose = state.keyframe_from_scanner * prior.pose;
  const Match match = align(sample_of(surfels, kSurfels), state.keyframe, prior, prior.pose);
  const Pose2 step = state.keyframe_from_scanner.inverse() * match.pose;
  state.motion.update(step, match.min_eigenvalue);
  state.keyframe_from_scanner = match.pose;
  const Pose2 by_odometry = state.odom_from_keyframe * match.pose;
  if (match.fit < kPoorFit || separation_m(match.pose, {}) > kKeyframeM) {
    state.keyframe.clear();
    state.keyframe.add(surfels, {});
    state.odom_from_keyframe = by_odometry;
    state.keyframe_from_scanner = {};
  }

  const bool fits_map =
      state.map.locate(surfels, step, covariance_of(prior.position_m, prior.yaw_rad)).has_value();
  return {by_odometry, state.map.pose(), fits_map};
}

}  // namespace navmend::slam
