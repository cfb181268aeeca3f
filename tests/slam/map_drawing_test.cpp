#include "navmend/slam/detail/map_drawing.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "navmend/slam/detail/scan_matcher.hpp"
#include "support/room.hpp"

namespace navmend::slam {
namespace {

using test::ring_drive;
using test::Room;

DrawnMap draw(const std::vector<Scan>& drive) {
  ScanMatcher matcher;
  for (const Scan& scan : drive) matcher.match(scan);
  return draw_map(matcher.map(), matcher.start());
}

OccupancyGrid map_of(const std::vector<Scan>& drive) { return draw(drive).grid; }

/// The share of the occupied cells that are over 0.15 m from every wall of the room.
double share_of_false_walls(const OccupancyGrid& map, const Room& room) {
  double occupied = 0;
  double wrong = 0;
  for (int row = 0; row < map.height; ++row) {
    for (int column = 0; column < map.width; ++column) {
      if (map.at(column, row) != Cell::kOccupied) continue;
      const Pose2 at =
          map.map_from_grid * Pose2{(column + 0.5) * map.cell_m, (row + 0.5) * map.cell_m, 0};
      float nearest_m = kInff;
      for (int ray = 0; ray < 8; ++ray)
        nearest_m = std::min(nearest_m, room.range_m({at.x_m, at.y_m, 0.1 + ray * kPi / 4}));
      ++occupied;

      wrong += nearest_m > 0.15 ? 1 : 0;
    }
  }
  return wrong / occupied;
}

Cell cell(const OccupancyGrid& map, double x_m, double y_m) {
  return map.cells[Room::cell_at(map, x_m, y_m)];
}

TEST(MapDrawing, IsInTheFrameOfTheFirstOdometryPose) {
  EXPECT_TRUE(map_of({}).cells.empty());
  const OccupancyGrid map = map_of(ring_drive(Room::furnished(), 120));
  EXPECT_TRUE(cell(map, 5.98, 0) == Cell::kOccupied || cell(map, 6.02, 0) == Cell::kOccupied);
  EXPECT_EQ(cell(map, 5.8, 0), Cell::kFree);
  EXPECT_EQ(cell(map, 6.3, 0), Cell::kUnknown);
  EXPECT_EQ(cell(map, 0, 0), Cell::kUnknown);
}

TEST(MapDrawing, ForgetsABoxThatWasTakenAway) {
  Room before = Room::furnished();
  before.add_box(3.6, -2.5, 4.6, -0.5);
  std::vector<Scan> drive = ring_drive(before, 120);
  const std::vector<Scan> after = ring_drive(Room::furnished(), 180, test::kFullTurn, 120);
  drive.insert(drive.end(), after.begin(), after.end());
  const OccupancyGrid map = map_of(drive);
  EXPECT_EQ(cell(map, 3.61, -1.5), Cell::kFree);
  EXPECT_EQ(cell(map, 3.59, -1.5), Cell::kFree);
}

TEST(MapDrawing, DoesNotShowTheSiteTwiceAfterTheRobotWasCarried) {
  EXPECT_TRUE(draw(ring_drive(Room::furnished(), 120)).left_out.empty());
  for (const int skipped : {20, 35, 50, 75}) {
    const DrawnMap map = draw(test::carried_drive(70, skipped, 30));
    EXPECT_LT(share_of_false_walls(map.grid, Room::furnished()), 0.02) << skipped;
    ASSERT_EQ(map.left_out.size(), 1U) << skipped;
    EXPECT_EQ(map.left_out[0].start, time_from_seconds((70 + skipped) / 10.0));
    EXPECT_TRUE(map.holds_start);
  }
  EXPECT_FALSE(draw(test::carried_drive(15, 35, 80)).holds_start);
}

TEST(MapDrawing, DoesNotJoinTwoRoomsByACorridorOfUnknownLength) {
  Room site;
  site.walls = {{-4, -3, 2, -3}, {-4, -3, -4, 3},  {-4, 3, 2, 3},  {2, -3, 2, -1},
                {2, 3, 2, 1},    {2, -1, 30, -1},  {2, 1, 30, 1},  {30, -1, 30, -2},
                {30, 1, 30, 2},  {30, -2, 33, -2}, {30, 2, 33, 2}, {33, -2, 33, 2}};
  Random random(1);
  std::vector<Scan> drive;
  // Without odometry, it speeds up where only the corridor's walls are within the scanner's reach.
  for (double x_m = -2; x_m<31.5; x_m += x_m> 10 && x_m < 22 ? 0.2 : 0.1) {
    Scan& scan = drive.emplace_back(site.scan(
        test::kFullTurn,
        [&](double) {
          return Pose2{x_m, 0, 0};
        },
        random));
    std::replace_if(
        scan.ranges_m.begin(), scan.ranges_m.end(), [](float m) { return m > 4; }, kInff);
  }
  ScanMatcher matcher(Pose2{-2, 0, 0});
  for (const Scan& scan : drive) matcher.match(scan);
  const DrawnMap map = draw_map(matcher.map(), matcher.start());
  EXPECT_FALSE(map.left_out.empty());

  EXPECT_LT(share_of_false_walls(map.grid, site), 0.02);
}

}  // namespace
}  // namespace navmend::slam
