#pragma once

#include "navmend/core/fix.hpp"
#include "navmend/gnss/detail/fix_step.hpp"
#include "navmend/gnss/detail/near_frame.hpp"

namespace navmend::gnss {

/// Metres on a plane that rolls along with the robot, counted from a base that the caller moves
/// from fix to fix. Its axes start as east and north, and then keep their direction while north
/// turns, so a straight drive stays straight over any distance and across a pole.
class Plane {
 public:
  /// A fix's place on the plane. It holds until the base is moved.
  struct Point {
    LatLon place;
    EastNorth local;
  };

  explicit Plane(LatLon base = {}) noexcept : frame_(base), base_{base, {}} {}

  [[nodiscard]] Point locate(const Fix& fix) const noexcept;
  [[nodiscard]] Vec2 offset_m(const Point& point) const noexcept;

  /// From the fix's speed and course. Not finite if it moves and does not say where to.
  [[nodiscard]] Vec2 velocity_mps(const Fix& fix) const noexcept;

  /// The direction of true east at the base.
  [[nodiscard]] Vec2 east() const noexcept { return unit(east_rad(base_.place)); }

  void move_base(const Point& point) noexcept;

  /// Sets the fix's position, altitude, speed, course and bound.
  void place(const Prediction& prediction, Fix& fix) const noexcept;

  /// A bound for someone else's estimate: ours, and the distance between the two.
  [[nodiscard]] float bound_m(const Fix& theirs, const Prediction& ours) const noexcept {
    return ours.bound_m + (offset_m(locate(theirs)) - ours.offset_m).norm();
  }

 private:
  [[nodiscard]] float east_rad(LatLon place) const noexcept;

  NearFrame frame_;
  Point base_;
  float frame_east_rad_ = 0;  ///< Of the frame's east, on the plane.
  Vec2 frame_east_ = {1, 0};
};

}  // namespace navmend::gnss
