#include <gmock/gmock.h>

#include <functional>

#include "navmend/localization/detail/pose_monitor.hpp"
#include "support/room.hpp"

namespace navmend::localization {
namespace {

using test::Room;
using testing::ElementsAre;
using testing::IsEmpty;

/// A robot that laps a room for a minute at 10 Hz, with a true scan matcher and faults put in.
struct Lap {
  static Pose2 truth_at(double t) {
    const double angle_rad = 0.15 * t;
    return {2.6 * std::cos(angle_rad), 1.9 * std::sin(angle_rad),
            std::atan2(1.9 * std::cos(angle_rad), -2.6 * std::sin(angle_rad))};
  }

  void run() {
    PoseMonitor monitor(0.5, {[this](const Alarm& alarm) {
                                if (alarm.is_settled) alarms.push_back(alarm);
                              },
                              [this](const PoseCheck& check) { checks.push_back(check); }});
    if (map) monitor.set_map(std::make_shared<OccupancyGrid>(map->map()));
    Random random(1);
    Pose2 wheels;
    for (int i = 0; i < 600; ++i) {
      const double t = i / 10.0;
      const Time time = time_from_seconds(t);
      const bool is_carried = i > 0 && skipped_s(t) != skipped_s(t - 0.1);
      const Pose2 scanner = truth_at(t + skipped_s(t)) * mount;
      const Pose2 step = (truth_at(t + skipped_s(t) - 0.1) * mount).inverse() * scanner;
      wheels = wheels * step * Pose2{spin_mps(t) / 10};
      Scan scan = world(t).scan(
          test::kFullTurn, [&](double) { return scanner; }, random);
      scan.time = time;
      scan.odom_from_scanner = wheels;
      if (tells_mount) scan.base_from_scanner = mount;
      ScanMatch match{time, i > 0 ? step : Pose2{}, {}, {}, is_carried ? 0 : 0.9F, is_carried};
      match.covariance = {along_m2, 0, 0, 0, 1e-5, 0, 0, 0, 1e-6};
      spoil(t, scan, match);
      monitor.add(scan, match);

      const Pose2 off = error(t);
      const Pose2 pose = truth_at(t + (follows_carry(t) ? skipped_s(t) : 0));
      monitor.add(Pose{time, pose.x_m + off.x_m + random.normal(0, 0.02),
                       pose.y_m + off.y_m + random.normal(0, 0.02), kNaN,
                       pose.yaw_rad + off.yaw_rad});
      if (std::count(jumps_s.begin(), jumps_s.end(), t) > 0) {
        monitor.add(Alarm{i, time, AlarmKind::kJump, 0.4});
        monitor.add(Alarm{i, time, AlarmKind::kJump, 0.4, true, time});
      }
    }
    monitor.finish();
    summary = monitor.summary();
  }

  /// Each alarm as "KIND START END", in whole seconds.
  std::vector<std::string> said() {
    run();
    std::vector<std::string> all;
    const auto seconds = [](Time time) { return std::to_string(std::lround(to_seconds(time))); };
    for (const Alarm& alarm : alarms) {
      all.push_back(std::string(to_string(alarm.kind)) + " " + seconds(alarm.time) + " " +
                    (alarm.end ? seconds(*alarm.end) : "open"));
    }
    return all;
  }

  std::optional<Room> map;
  std::function<Room(double)> world = [](double) { return Room::furnished(); };
  std::function<Pose2(double)> error = [](double) { return Pose2{}; };
  std::function<double(double)> spin_mps = [](double) { return 0; };
  std::function<double(double)> skipped_s = [](double) { return 0; };  ///< By being carried.
  std::function<bool(double)> follows_carry = [](double) { return false; };
  std::function<void(double, Scan&, ScanMatch&)> spoil = [](double, Scan&, ScanMatch&) {};
  std::vector<double> jumps_s;  ///< That the poses alone raise.
  Pose2 mount;
  bool tells_mount = true;
  double along_m2 = 1e-5;

  std::vector<Alarm> alarms;
  std::vector<PoseCheck> checks;
  MonitorSummary summary;
};

/// Each case runs with a map and without.
class MonitorTest : public testing::TestWithParam<bool> {
 protected:
  MonitorTest() {
    if (GetParam()) lap.map = Room::furnished();
  }

  Lap lap;
};

TEST_P(MonitorTest, IsQuietAmongPeopleAndMovedFurnitureAndSaysWhatItCouldHaveSeen) {
  lap.world = [](double t) {
    Room room = Room::furnished();
    room.walls.resize(12);
    room.add_box(-4, -3, -3.2, -1.5);
    const Pose2 robot = Lap::truth_at(t);
    if (t > 20) room.add_box(robot.x_m + 0.4, robot.y_m - 0.3, robot.x_m + 0.8, robot.y_m + 0.3);
    return room;
  };
  EXPECT_THAT(lap.said(), IsEmpty());
  EXPECT_NEAR(lap.summary.least_error_m, 0.6, 0.1);
  EXPECT_EQ(lap.summary.map_checks > 0, GetParam());
}

TEST_P(MonitorTest, GivesTheStartEndAndSizeOfAWrongPoseAndNoAlarmForItsJumps) {
  lap.error = [](double t) { return Pose2{t >= 20 && t < 35 ? 1.2 : 0}; };
  lap.jumps_s = {20, 35};
  EXPECT_THAT(lap.said(), ElementsAre("lost 22 35"));
  EXPECT_NEAR(lap.alarms.at(0).size_m, 1.2, 0.15);
  EXPECT_EQ(lap.alarms[0].true_pose.has_value(), GetParam());
}

TEST_P(MonitorTest, FindsAPoseThatCreepsBeforeItIsAMetreOff) {
  lap.error = [](double t) { return Pose2{0, 0.02 * std::max(t - 10, 0.0)}; };
  lap.run();
  ASSERT_EQ(lap.alarms.size(), 1U);
  EXPECT_EQ(lap.alarms[0].kind, AlarmKind::kLost);
  EXPECT_FALSE(lap.alarms[0].end);
  EXPECT_GT(to_seconds(lap.alarms[0].time), 30);
}

TEST_P(MonitorTest, FindsAWrongHeading) {
  lap.error = [](double t) { return Pose2{0, 0, t >= 20 ? 0.8 : 0}; };
  EXPECT_THAT(lap.said(), ElementsAre("lost 22 open"));
}

TEST_P(MonitorTest, FindsARobotThatIsCarriedAndItsRecovery) {
  lap.skipped_s = [](double t) { return t > 19.95 ? 12 : 0; };
  lap.follows_carry = [](double t) { return t >= 40; };
  EXPECT_THAT(lap.said(), ElementsAre(testing::MatchesRegex("lost 2[12] 4[0-4]")));
}

TEST_P(MonitorTest, BlamesTheWheelsWhenThePoseIsRight) {
  lap.spin_mps = [](double t) { return t >= 20 && t < 22 ? 0.5 : 0; };
  lap.run();
  ASSERT_EQ(lap.alarms.size(), 1U);
  EXPECT_EQ(lap.alarms[0].kind, AlarmKind::kSlip);
  EXPECT_NEAR(lap.alarms[0].size_m, 1, 0.1);
}

TEST_P(MonitorTest, DropsACorrectionAndPassesAStepThatTheScansDeny) {
  lap.error = [](double t) {
    return Pose2{t > 10 && t < 30 ? 0.02 * (t - 10) : (t >= 45 ? 0.44 : 0)};
  };
  lap.jumps_s = {30, 45};
  EXPECT_THAT(lap.said(), ElementsAre("jump 45 45"));
  EXPECT_EQ(lap.summary.confirmed_steps, 1U);
}

TEST_P(MonitorTest, LearnsAMountThatNothingGives) {
  lap.mount = {0.6, 0.2, 2.5};
  lap.tells_mount = false;
  EXPECT_THAT(lap.said(), IsEmpty());
  EXPECT_NEAR(lap.summary.learnt_mount.value().yaw_rad, 2.5, 0.15);
}

TEST_P(MonitorTest, DoesNotBlameThePoseForAMatcherThatStandsStill) {
  lap.spoil = [](double t, Scan&, ScanMatch& match) {
    if (t > 20 && t < 35) match.step = {0, 0, match.step.yaw_rad};
  };
  EXPECT_THAT(lap.said(), IsEmpty());
}

TEST_P(MonitorTest, DoesNotBlameThePoseForFrozenOrEmptyScansAndCountsThatTime) {
  for (const bool is_frozen : {true, false}) {
    std::vector<float> last_m;
    lap.spoil = [&](double t, Scan& scan, ScanMatch& match) {
      if (t < 20 || t > 35) {
        last_m = scan.ranges_m;
        return;
      }
      scan.ranges_m = is_frozen ? last_m : std::vector<float>(scan.size(), kInff);
      match.step = {};
    };
    EXPECT_THAT(lap.said(), IsEmpty());
    EXPECT_NEAR(lap.summary.unchecked_s, 15, 1);
  }
}

TEST_P(MonitorTest, DoesNotLearnAWrongHeadingAsTheMount) {
  lap.tells_mount = false;
  lap.error = [](double t) { return Pose2{0, 0, t >= 8 ? 2.0 : 0}; };
  EXPECT_THAT(lap.said(), ElementsAre("lost 10 open"));
}

INSTANTIATE_TEST_SUITE_P(Map, MonitorTest, testing::Bool());

TEST(Monitor, WithAMapFindsAPoseThatIsWrongFromTheStartAndWhereTheRobotIs) {
  Lap lap;
  lap.map = Room::furnished();
  lap.mount = {0.3, 0, 0};
  lap.error = [](double) { return Pose2{-3, 1, 1}; };
  EXPECT_THAT(lap.said(), ElementsAre("lost 2 open"));
  const Pose2 found = lap.alarms.at(0).true_pose.value();
  EXPECT_LT((Lap::truth_at(2).inverse() * found).distance_m(), 0.1);
}

TEST(Monitor, SaysThatItCannotTellWhereTheScansDoNotHoldThePosition) {
  Lap lap;
  lap.along_m2 = 0.05;
  lap.error = [](double t) { return Pose2{t >= 20 ? 0.44 : 0}; };
  lap.jumps_s = {20};
  EXPECT_THAT(lap.said(), ElementsAre("jump 20 20"));
  EXPECT_GT(lap.summary.blind_checks, lap.summary.checks * 8 / 10);
}

}  // namespace
}  // namespace navmend::localization
