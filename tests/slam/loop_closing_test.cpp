#include <gtest/gtest.h>

#include "navmend/slam/detail/scan_matcher.hpp"
#include "support/room.hpp"

namespace navmend::slam {
namespace {

using test::ring_pose;
using test::Room;

/// A chain of keyframes round the ring of the furnished room, whose poses drift.
struct DriftedLap {
  DriftedLap(int scans, const Pose2& drift_per_keyframe,
             const Room& at_the_end = Room::furnished()) {
    Pose2 pose = ring_pose(0);
    for (int scan = 0; scan <= scans; scan += kScansApart) {
      const Room room = scan > scans - 4 * kScansApart ? at_the_end : Room::furnished();
      const auto view = std::make_shared<scan2d::View>(
          test::ring_drive(room, 1, test::kFullTurn, scan)[0], scan2d::Deskew{});
      newest = map.add(pose, view, scan);
      if (newest > 0)
        map.link(newest, newest - 1, 0.5, transformed(pose, covariance_of(0.02, 0.01)));
      pose = pose * ring_pose(scan).inverse() * ring_pose(scan + kScansApart) * drift_per_keyframe;
    }
  }

  /// With a local map of the newest few keyframes.
  std::optional<Closure> find_detour() {
    const std::vector<Link> around = map.around(newest, kNeighbourhoodM, kMostNeighbours);
    scan2d::SurfelMap local;
    merge_views(map, {around.begin(), around.begin() + 4}, map[newest].pose, local);
    return LoopFinder().find_detour(map, newest, around, local);
  }

  [[nodiscard]] double error_m(KeyframeId id) const {
    return scan2d::separation_m(map[id].pose, ring_pose(static_cast<double>(map[id].scan)));
  }

  static constexpr int kScansApart = 3;
  KeyframeMap map;
  KeyframeId newest = 0;
};

TEST(LoopClosing, FindsTheStartAgainAndTakesTheDriftOut) {
  DriftedLap lap(120, {0.01, 0, 0.004});
  ASSERT_GT(lap.error_m(lap.newest), 0.35);
  const Closure closure = lap.find_detour().value_or(Closure{});
  ASSERT_EQ(closure.b, lap.newest);
  EXPECT_TRUE(lap.map.close_loop(closure));
  EXPECT_LT(lap.error_m(lap.newest), 0.05);
  EXPECT_FALSE(lap.find_detour());
}

TEST(LoopClosing, FindsNoLoopHalfWayRoundOrInAnotherPlace) {
  EXPECT_FALSE(DriftedLap(42, {}).find_detour());
  Room elsewhere;
  elsewhere.walls = {{-9, -1, 1, -7}, {1, -7, 9, 2}, {9, 2, -1, 8}, {-1, 8, -9, -1}};
  EXPECT_FALSE(DriftedLap(120, {}, elsewhere).find_detour());
}

TEST(LoopClosing, ARevisitMeasuresASmallDriftAndItsOwnScatter) {
  const DriftedLap lap(120, {0.002, 0, 0.0005});
  const std::vector<Link> first_visit = lap.map.around(0, 1.2, 3);
  LoopFinder finder;
  const Closure closure = finder.find_revisit(lap.map, lap.newest, first_visit).value_or(Closure{});
  ASSERT_EQ(closure.b, lap.newest);
  EXPECT_LT(scan2d::separation_m(closure.a_from_b, ring_pose(0).inverse() * ring_pose(120)), 0.015);
  const Closure again = finder.find_revisit(lap.map, lap.newest, first_visit).value_or(Closure{});
  EXPECT_GT(again.covariance.trace(), closure.covariance.trace());
  EXPECT_FALSE(finder.find_revisit(lap.map, lap.newest, lap.map.around(lap.newest, 1.2, 3)));
}

TEST(LoopClosing, MovesTheLooseLinkAndLeavesTheFirmOnes) {
  const auto view = std::make_shared<scan2d::View>(test::room_scan({2, 0, 0}), scan2d::Deskew{});
  KeyframeMap map;
  for (KeyframeId id = 0; id < 10; ++id) {
    const Pose2 pose{id + (id >= 5 ? 0.8 : 0), 0, 0};
    map.add(pose, view, id);
    if (id > 0)
      map.link(id, id - 1, 1, transformed(pose, covariance_of(id == 5 ? 1 : 0.01, 0.002)));
  }
  map.close_loop({0, 9, {9, 0, 0}, covariance_of(0.01, 0.002)});
  for (KeyframeId id = 0; id < 10; ++id) EXPECT_NEAR(map[id].pose.x_m, id, 0.005);
}

}  // namespace
}  // namespace navmend::slam
