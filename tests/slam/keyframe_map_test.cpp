#include "navmend/slam/detail/keyframe_map.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "support/room.hpp"

namespace navmend::slam {

using scan2d::Deskew;
using scan2d::distance_m;
using scan2d::upright;
using scan2d::View;

namespace {

/// A graph with room for kRoom views, which gets one every kStepM along a drive.
class KeyframeMapTest : public testing::Test {
 protected:
  static constexpr std::size_t kRoom = 200;
  static constexpr double kStepM = 0.25;

  void drive_to(const Pose2& pose) {
    scan += KeyframeMap::kSafeScans / 20;
    const KeyframeId id = graph.add(pose, view, scan);
    if (last)
      graph.link(id, *last, distance_m(graph[*last].pose, pose), covariance_of(0.01, 0.002));
    graph.prune(id);
    last = id;
  }

  void explore(double length_m) {
    for (int step = 0; step * kStepM <= length_m; ++step) drive_to({step * kStepM, 0, 0});
  }

  /// Rising.
  [[nodiscard]] std::vector<double> places_m() const {
    std::vector<double> x_m;
    for (const Keyframe& keyframe : graph.slots()) {
      if (keyframe.view) x_m.push_back(keyframe.pose.x_m);
    }
    std::sort(x_m.begin(), x_m.end());
    return x_m;
  }

  [[nodiscard]] double widest_gap_m() const {
    const std::vector<double> x_m = places_m();
    double widest_m = 0;
    for (std::size_t i = 1; i < x_m.size(); ++i) widest_m = std::max(widest_m, x_m[i] - x_m[i - 1]);
    return widest_m;
  }

  const std::shared_ptr<const View> view = std::make_shared<View>(
      upright(test::ring_drive(test::Room::furnished(), 1, {720, -kPi, kPi / 360})[0]), Deskew{});
  KeyframeMap graph{kRoom * view->bytes()};
  std::optional<KeyframeId> last;
  std::int64_t scan = 0;
};

TEST_F(KeyframeMapTest, ASiteThatOutgrowsTheBudgetIsCoveredMoreThinlyButWhole) {
  explore(150);
  EXPECT_EQ(places_m().size(), kRoom);
  EXPECT_LE(places_m().front(), 0.5);
  EXPECT_LE(widest_gap_m(), 1.5);
  EXPECT_EQ(graph.around(*last, kInf, SIZE_MAX).size(), kRoom);
}

TEST_F(KeyframeMapTest, AnEndlessDriveForgetsItsStartAndKeepsItsLatestViews) {
  explore(2000);
  const std::vector<double> x_m = places_m();
  EXPECT_LE(graph.slots().size(), kRoom + 1);
  EXPECT_GT(x_m.front(), 2000 - kRoom * 2 * kWhollyNewM);
  EXPECT_LT(widest_gap_m(), 2 * kWhollyNewM);
  EXPECT_EQ(x_m[x_m.size() - 21], 2000 - 20 * kStepM);
}

TEST_F(KeyframeMapTest, ABusyCornerDoesNotDisplaceThePlacesThatWereSeenOnce) {
  explore(30);
  Random random(1);
  for (int i = 0; i < 3000; ++i) {
    drive_to({random.uniform(30, 31), random.uniform(0, 1), random.uniform(-1, 1)});
  }
  EXPECT_LE(places_m().size(), kRoom);
  EXPECT_LE(places_m().front(), 0.5);
  EXPECT_LE(widest_gap_m(), 1.5);
}

}  // namespace
}  // namespace navmend::slam
