#include <gmock/gmock.h>

#include "navmend/node/detail/plan.hpp"
#include "node/channel.hpp"
#include "node/clock.hpp"
#include "support/memory_transport.hpp"

namespace navmend::node {
namespace {

class PlanTest : public testing::Test, public Monitor {
 protected:
  void warn(const std::string& message) override { warnings += message; }

  std::vector<Topic> planned(Kind kind) {
    std::vector<Topic> found;
    for (const Topic& topic : plan_topics(options, graph, *this)) {
      if (topic.kind == kind) found.push_back(topic);
    }
    return found;
  }

  void save_sector(const std::string& topic, double start_deg) {
    options.streams[topic].repair.scan.blind = Sectors{{start_deg, start_deg + 10}};
  }

  test::MemoryTransport graph;
  NodeOptions options;
  std::string warnings;
};

TEST_F(PlanTest, TheConfigNamesTheScanners) {
  save_sector("/front/scan", 10);
  save_sector("/rear/scan", 50);
  options.streams["/fix"] = {};
  const std::vector<Topic> scanners = planned(Kind::kScan);
  ASSERT_EQ(scanners.size(), 2);
  EXPECT_EQ(scanners[1].name, "/rear/scan");
  EXPECT_EQ(to_string(*scanners[1].options.repair.scan.blind), "50:60");
  EXPECT_EQ(warnings, "");
}

TEST_F(PlanTest, ASectionFollowsItsTopicThroughARemapping) {
  save_sector("/scan", 10);
  graph.remappings["/scan"] = "/robot1/scan";
  const Topic scanner = planned(Kind::kScan).at(0);
  EXPECT_EQ(scanner.name, "/robot1/scan");
  EXPECT_EQ(to_string(*scanner.options.repair.scan.blind), "10:20");
}

TEST_F(PlanTest, AnotherScannerDoesNotGetThoseSectors) {
  save_sector("/scan", 10);
  options.scan_topics = {{"rear/scan"}};
  EXPECT_FALSE(planned(Kind::kScan).at(0).options.repair.scan.blind);
  EXPECT_THAT(warnings, testing::HasSubstr("does not listen to /scan"));
}

TEST_F(PlanTest, AWatchedFilterAidsNothingButWatchedWheelsDo) {
  options.pose_topics = {{"odometry/filtered", "odom"}};
  EXPECT_FALSE(planned(Kind::kPose).at(0).is_aid());
  EXPECT_TRUE(planned(Kind::kOdometry).at(0).is_aid());
  EXPECT_TRUE(planned(Kind::kOdometry).at(0).is_watched);
}

TEST_F(PlanTest, NoneIsNoTopic) {
  options.odom_topics = {{"none"}};
  EXPECT_TRUE(planned(Kind::kOdometry).empty());
}

TEST_F(PlanTest, RefusesToListenToItself) {
  graph.remappings["/scan_masked"] = "/scan";
  EXPECT_THROW(planned(Kind::kScan), UsageError);
}

TEST_F(PlanTest, RefusesOneTopicForTwoKinds) {
  options.fix_topics = {{"scan"}};
  EXPECT_THROW(planned(Kind::kScan), UsageError);
}

/// Writes down "|" for a start, and for each filled scan "M" if its mount is known, or else "s".
class Diary final : public Channel {
 public:
  Diary() : Channel({"/scan", Kind::kScan, false, false, false, {}}, {}, {}) { start(); }
  using Channel::stream;
  std::string entries;

 private:
  void wire(engine::Engine& engine) override {
    engine.declare(stream());
    entries += '|';
  }
  void publish(const Sample& made, Steady::time_point /*received*/) override {
    if (made.stream->role != Role::kFilled) return;
    entries += made.get<Scan>()->base_from_scanner ? 'M' : 's';
  }
  void report_work(Time /*now*/, rosmsg::Diagnostic& /*status*/) const override {}
};

TEST(Channel, GetsTheStaticLinksWhenTheyChangeAndAgainInANewEra) {
  const TfLinks mount{{{Time(), "base_link", "laser", {}}}, /*is_static=*/true};
  const auto links =
      std::make_shared<Sample>(Sample{std::make_shared<Stream>(), {}, mount, {}, {}, nullptr});
  Diary channel;
  const Sample scan{channel.stream(), {}, Scan(), "laser", {}, nullptr};
  channel.work({scan, {}, 0, nullptr});
  channel.work({scan, {}, 0, links});
  channel.work({scan, {}, 0, links});
  channel.work({scan, {}, 1, links});
  EXPECT_EQ(channel.entries, "|sMM|M");
}

TEST(NodeClock, TellsALeapOfTheSystemClockFromTimeThatPassed) {
  NodeClock clock(false);
  const auto take = [&](double system_s, int steady_s) {
    clock.take_system(time_from_seconds(system_s),
                      Steady::time_point(std::chrono::seconds(steady_s)));
    return std::pair(to_seconds(clock.now()), static_cast<int>(clock.era()));
  };
  EXPECT_EQ(take(1000, 1), std::pair(1000.0, 0));
  EXPECT_EQ(take(1060, 61), std::pair(1060.0, 0));
  EXPECT_EQ(take(1059.75, 61), std::pair(1060.0, 0));
  EXPECT_EQ(take(9000, 62), std::pair(9000.0, 1));
  EXPECT_EQ(take(8000, 63), std::pair(8000.0, 2));
}

TEST(Latencies, GivesQuantilesWithinTwoPercentAndNeverTooLow) {
  Latencies latencies;
  EXPECT_EQ(latencies.quantile_ms(0.99), 0);
  for (int ms = 1; ms <= 1000; ++ms) latencies.add(std::chrono::milliseconds(ms));
  EXPECT_NEAR(latencies.quantile_ms(0.5), 505, 5);
  EXPECT_NEAR(latencies.quantile_ms(0.9), 909, 9);
  EXPECT_EQ(latencies.quantile_ms(1), 1000);
}

}  // namespace
}  // namespace navmend::node
