#pragma once

#include <functional>
#include <vector>

#include "navmend/base/detail/random.hpp"
#include "navmend/data/occupancy_grid.hpp"
#include "navmend/data/scan.hpp"

namespace navmend::test {

/// A world of straight walls, and a scanner whose every true range is known.
struct Room {
  struct Wall {
    double x0, y0, x1, y1;
  };

  /// 12 by 8 m around the origin, with four boxes that leave a ring free to drive.
  static Room furnished() {
    Room room;
    room.add_box(-6, -4, 6, 4);
    room.add_box(-0.5, -0.4, 0.6, 0.3);
    room.add_box(4, 2, 4.8, 2.6);
    room.add_box(-5, -3, -4.2, -1.5);
    room.add_box(-3, 3, -1.5, 3.4);
    return room;
  }

  void add_box(double x0, double y0, double x1, double y1) {
    walls.insert(walls.end(),
                 {{x0, y0, x1, y0}, {x1, y0, x1, y1}, {x1, y1, x0, y1}, {x0, y1, x0, y0}});
  }

  [[nodiscard]] float range_m(const Pose2& ray) const {
    const double c = std::cos(ray.yaw_rad);
    const double s = std::sin(ray.yaw_rad);
    double nearest_m = kInf;
    for (const Wall& wall : walls) {
      const double dx = wall.x1 - wall.x0;
      const double dy = wall.y1 - wall.y0;
      const double way_m =
          ((wall.x0 - ray.x_m) * dy - (wall.y0 - ray.y_m) * dx) / (c * dy - s * dx);
      const double share = ((wall.x0 - ray.x_m) * s - (wall.y0 - ray.y_m) * c) / (c * dy - s * dx);
      if (way_m > 0 && way_m < nearest_m && share >= 0 && share <= 1) nearest_m = way_m;
    }
    return static_cast<float>(nearest_m);
  }

  /// With 5 mm of noise. `pose_at(share)` is the scanner's pose when that share of the beams is
  /// done.
  [[nodiscard]] Scan scan(const BeamFan& fan, const std::function<Pose2(double)>& pose_at,
                          Random& random) const {
    Scan made;
    made.first_angle_rad = fan.first_rad;
    made.angle_step_rad = fan.step_rad;
    for (std::size_t beam = 0; beam < fan.count; ++beam) {
      const Pose2 pose = pose_at(static_cast<double>(beam) / static_cast<double>(fan.count));
      made.ranges_m.push_back(range_m(pose * Pose2{0, 0, fan.angle_rad(beam)}) +
                              static_cast<float>(random.normal(0, 0.005)));
    }
    return made;
  }

  /// As a map of 16 by 12 m at 5 cm, free wherever no wall is.
  [[nodiscard]] OccupancyGrid map() const {
    OccupancyGrid grid{320, 240, 0.05, {-8.025, -6.025, 0}, {}};
    grid.cells.assign(grid.index(0, grid.height), Cell::kFree);
    for (const Wall& wall : walls) {
      for (int i = 0; i <= 1000; ++i) {
        grid.cells[cell_at(grid, wall.x0 + i * (wall.x1 - wall.x0) / 1000,
                           wall.y0 + i * (wall.y1 - wall.y0) / 1000)] = Cell::kOccupied;
      }
    }
    return grid;
  }

  static std::size_t cell_at(const OccupancyGrid& grid, double x_m, double y_m) {
    const Pose2 at = grid.map_from_grid.inverse() * Pose2{x_m, y_m, 0};
    return grid.index(static_cast<int>(at.x_m / grid.cell_m),
                      static_cast<int>(at.y_m / grid.cell_m));
  }

  std::vector<Wall> walls;
};

inline constexpr BeamFan kFullTurn{180, -kPi, 2 * kPi / 180};

/// Of Room::furnished(), taken in an instant.
inline Scan room_scan(const Pose2& pose) {
  Random random(1);
  return Room::furnished().scan(
      kFullTurn, [&](double) { return pose; }, random);
}

/// Round the ring of Room::furnished() in 120 scans, swaying so that the rate of turn changes.
inline Pose2 ring_pose(double scan) {
  const double angle_rad = scan * 2 * kPi / 120;
  return {2.6 * std::cos(angle_rad), 1.9 * std::sin(angle_rad),
          wrap_angle(angle_rad + kPi / 2 + 0.3 * std::sin(scan / 3))};
}

/// Scans from ring_pose(), each taken in an instant, with true odometry.
inline std::vector<Scan> ring_drive(const Room& room, int scans, const BeamFan& fan = kFullTurn,
                                    int first = 0) {
  Random random(1, first);
  std::vector<Scan> drive;
  for (int i = first; i < first + scans; ++i) {
    const Pose2 pose = ring_pose(i);
    drive.push_back(room.scan(
        fan, [&](double) { return pose; }, random));
    drive.back().time = time_from_seconds(i / 10.0);
    drive.back().odom_from_scanner = pose;
  }
  return drive;
}

/// Round the ring, but the robot is carried over a part of it, which its odometry does not notice.
inline std::vector<Scan> carried_drive(int before, int skipped, int after) {
  std::vector<Scan> drive = ring_drive(Room::furnished(), before);
  const Pose2 unnoticed = ring_pose(before) * ring_pose(before + skipped).inverse();
  for (Scan& scan : ring_drive(Room::furnished(), after, kFullTurn, before + skipped)) {
    scan.odom_from_scanner = unnoticed * scan.odom_from_scanner.value_or(Pose2{});
    drive.push_back(std::move(scan));
  }
  return drive;
}

}  // namespace navmend::test
