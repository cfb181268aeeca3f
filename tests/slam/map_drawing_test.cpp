#include "navmend/slam/detail/map_drawing.hpp"

#include <gtest/gtest.h>

#include "navmend/slam/detail/scan_matcher.hpp"
#include "support/room.hpp"

namespace navmend::slam {
namespace {

using test::ring_drive;
using test::Room;

OccupancyGrid map_of(const std::vector<Scan>& drive) {
  ScanMatcher matcher;
  for (const Scan& scan : drive) matcher.match(scan);
  return draw_map(matcher.map(), matcher.start());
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

}  // namespace
}  // namespace navmend::slam
