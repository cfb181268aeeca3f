#include <gtest/gtest.h>

#include <utility>

#include "lidar/pose_search.hpp"
#include "lidar/view_graph.hpp"
#include "navmend/lidar/filler.hpp"
#include "navmend/lidar/gaps.hpp"
#include "navmend/lidar/grid_caster.hpp"
#include "support/room.hpp"

namespace navmend::lidar {
namespace {

Scan room_scan(const Pose2& pose) {
  Random random(1);
  return test::Room::furnished().scan(
      test::kFullTurn, [&](double) { return pose; }, random);
}

TEST(Gaps, OneAcrossTheSeamOfAFullTurnIsOneGap) {
  const Scan scan = with_blind_beams(room_scan({2, 0, 0}),
                                     mask_of(parse_sectors("170:-170,0:10"), test::kFullTurn));
  const std::vector<Gap> gaps = blind_gaps(scan);
  ASSERT_EQ(gaps.size(), 2U);
  EXPECT_EQ(gaps[1].first, 175U);
  EXPECT_EQ(gaps[1].count, 11U);
  EXPECT_EQ(gaps[1].beam(10, scan.size()), 5U);

  Random random(1);
  for (int i = 0; i < 200; ++i) {
    const Gap trial = trial_gap(scan, gaps, random);
    ASSERT_TRUE(trial.count == 6 || trial.count == 11);
    for (std::size_t offset = 0; offset < trial.count; ++offset) {
      ASSERT_FALSE(awaits_estimate(scan, trial.beam(offset, scan.size())));
    }
  }
}

TEST(Gaps, AChordFollowsAStraightWall) {
  const Scan scan = room_scan({3, 0, 0});
  const Chord chord(scan, {80, 20});
  for (std::size_t offset = 0; offset < 20; ++offset) {
    EXPECT_NEAR(chord.range_m(offset), 3 / std::cos(scan.fan().angle_rad(80 + offset)), 0.015);
  }
}

TEST(GridCaster, AgreesWithTheWallsThatTheGridWasDrawnFrom) {
  const test::Room room = test::Room::furnished();
  const GridCaster caster(room.map());
  for (const double angle_rad : {0.0, 0.3, 1.5, -1.4, 3.1}) {
    const GridCaster::Hit hit = caster.cast(2, 0, std::cos(angle_rad), std::sin(angle_rad), 20);
    EXPECT_EQ(hit.cell, Cell::kOccupied);
    EXPECT_NEAR(hit.range_m, room.range_m({2, 0, angle_rad}) - 0.025, 0.005);
  }
  EXPECT_EQ(caster.cast(2, 0, 1, 0, 3).range_m, kInff);
  EXPECT_EQ(caster.cast(7, 0, 1, 0, 20).cell, Cell::kUnknown);
}

TEST(Registration, SearchFindsAPoseThatIsAMetreAndAQuarterTurnOff) {
  const Pose2 before{2.5, 0, 1};
  const Pose2 step{0.9, -0.5, 1.4};
  SurfelMap map;
  map.add(surfels_of(room_scan(before), {}), {});
  const Match match = search_poses(surfels_of(room_scan(before * step), {}), map, {}, kPi)[0];
  EXPECT_LT(separation_m(match.pose, step), 0.01);
  EXPECT_GT(match.fit, 0.6);
}

TEST(ViewGraph, ClosingALoopSpreadsTheDriftOverIt) {
  constexpr int kSides = 60;
  const auto view = std::make_shared<View>(room_scan({2, 0, 0}), Skew{});
  const Pose2 step{1, 0, 2 * kPi / kSides};
  ViewGraph graph;
  Pose2 drifted;
  for (KeyframeId id = 0; id < kSides; ++id, drifted = drifted * step * Pose2{0, 0, 0.002}) {
    ASSERT_EQ(graph.add(drifted, view, id), id);
    if (id > 0) graph.link(id, id - 1, 1);
  }
  ASSERT_GT(distance_m(drifted, {}), 1);
  EXPECT_TRUE(graph.close_loop(0, kSides - 1, step.inverse()));
  Pose2 truth;
  for (KeyframeId id = 0; id < kSides; ++id, truth = truth * step) {
    EXPECT_LT(distance_m(graph[id].pose, truth), 0.03) << id;
  }
}

TEST(ViewGraph, DropsTheOldestViewsWhenItsMemoryIsFull) {
  const auto view = std::make_shared<View>(room_scan({2, 0, 0}), Skew{});
  view->clear_m.resize(250'000);  // A megabyte, counted for each keyframe.
  ViewGraph graph;
  KeyframeId last = 0;
  for (int i = 0; i < 1000; ++i) {
    const KeyframeId id = graph.add({5.0 * i, 0, 0}, view, i);
    graph.link(id, std::exchange(last, id), 5);
    graph.prune(id);
  }
  EXPECT_LE(graph.slots().size(), 161U);
  const std::vector<Link> kept = graph.around(last, kInf, 1000);
  EXPECT_EQ(kept.size(), graph.slots().size() - 1);
  EXPECT_EQ(graph[kept.back().to].scan, 1000 - static_cast<std::int64_t>(kept.size()));
}

}  // namespace
}  // namespace navmend::lidar
