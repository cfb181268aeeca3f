#include <gtest/gtest.h>

#include <utility>

#include "navmend/slam/detail/keyframe_map.hpp"
#include "slam/pose_search.hpp"
#include "support/room.hpp"

namespace navmend::slam {

using scan2d::Deskew;
using scan2d::distance_m;
using scan2d::separation_m;
using scan2d::SurfelMap;
using scan2d::surfels_of;
using scan2d::View;

namespace {

using test::room_scan;

TEST(Registration, SearchFindsAPoseThatIsAMetreAndAQuarterTurnOff) {
  const Pose2 before{2.5, 0, 1};
  const Pose2 step{0.9, -0.5, 1.4};
  SurfelMap map;
  map.add(surfels_of(room_scan(before), {}), {});
  const Match match = search_poses(surfels_of(room_scan(before * step), {}), map, {}, kPi)[0];
  EXPECT_LT(separation_m(match.pose, step), 0.01);
  EXPECT_GT(match.fit, 0.6);
}

TEST(KeyframeMap, ClosingALoopSpreadsTheDriftOverIt) {
  constexpr int kSides = 60;
  const auto view = std::make_shared<View>(room_scan({2, 0, 0}), Deskew{});
  const Pose2 step{1, 0, 2 * kPi / kSides};
  KeyframeMap graph;
  Pose2 drifted;
  for (KeyframeId id = 0; id < kSides; ++id, drifted = drifted * step * Pose2{0, 0, 0.002}) {
    ASSERT_EQ(graph.add(drifted, view, id), id);
    if (id > 0) graph.link(id, id - 1, 1, transformed(drifted, covariance_of(0.01, 0.01)));
  }
  ASSERT_GT(distance_m(drifted, {}), 1);
  EXPECT_TRUE(graph.close_loop({0, kSides - 1, step.inverse(), covariance_of(0.01, 0.002)}));
  Pose2 truth;
  for (KeyframeId id = 0; id < kSides; ++id, truth = truth * step) {
    EXPECT_LT(distance_m(graph[id].pose, truth), 0.03) << id;
  }
}

TEST(KeyframeMap, DropsTheOldestViewsWhenItsMemoryIsFull) {
  const auto view = std::make_shared<View>(room_scan({2, 0, 0}), Deskew{});
  view->clear_m.resize(250'000);  // A megabyte, counted for each keyframe.
  KeyframeMap graph;
  KeyframeId last = 0;
  for (int i = 0; i < 1000; ++i) {
    const KeyframeId id = graph.add({5.0 * i, 0, 0}, view, i);
    graph.link(id, std::exchange(last, id), 5, PoseCovariance::Identity());
    graph.prune(id);
  }
  EXPECT_LE(graph.slots().size(), 161U);
  const std::vector<Link> kept = graph.around(last, kInf, 1000);
  EXPECT_EQ(kept.size(), graph.slots().size() - 1);
  EXPECT_EQ(graph[kept.back().to].scan, 1000 - static_cast<std::int64_t>(kept.size()));
}

}  // namespace
}  // namespace navmend::slam
