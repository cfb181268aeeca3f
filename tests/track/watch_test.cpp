#include <numeric>

#include "track/tracking.hpp"

namespace navmend::track {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr int kOnset = 900;  // The row at 90 s.

/// Of this kind, raised within so many rows of the onset, and of this size to within a share of it.
::testing::Matcher<Alarm> is_alarm(AlarmKind kind, int rows, double size_m, double share) {
  return ::testing::Truly([=](const Alarm& alarm) {
    const auto delay = std::lround(10 * to_seconds(alarm.time)) - kOnset;
    return alarm.kind == kind && delay >= 0 && delay <= rows &&
           std::abs(alarm.size_m / size_m - 1) < share;
  });
}

/// A drive whose poses from the onset on are changed by `fault(pose, rows since the onset)`.
template <class Fault>
test::Drive with_fault(Fault fault, const test::DriveOptions& options = {}) {
  test::Drive drive = test::drive(options);
  for (std::size_t i = kOnset; i < drive.poses.size(); ++i) {
    fault(drive.poses[i], static_cast<int>(i) - kOnset);
  }
  return drive;
}

TEST(Watch, NamesAJumpAtOnce) {
  const Tracked told = run(with_fault([](Pose& pose, int) { pose.x_m += 0.2; }));
  EXPECT_THAT(told.alarms, ElementsAre(is_alarm(AlarmKind::kJump, 0, 0.2, 0.05)));
  EXPECT_THAT(told.raised, ElementsAre(is_alarm(AlarmKind::kJump, 0, 0.2, 0.05)));
  EXPECT_EQ(told.passed, 1);
}

TEST(Watch, OneWildPoseIsOneJump) {
  const auto wild = [](Pose& pose, int row) { pose.y_m += row == 0 ? 1 : 0; };
  EXPECT_THAT(run(with_fault(wild)).alarms, ElementsAre(is_alarm(AlarmKind::kJump, 0, 1, 0.02)));
}

TEST(Watch, AJumpThatLooksLikeBrakingIsRaisedOnePoseLater) {
  test::Drive drive = line_at(even_times(1000, 10));
  for (std::size_t i = kOnset; i < drive.poses.size(); ++i) drive.poses[i].x_m -= 0.05;
  const Tracked told = run(drive);
  ASSERT_THAT(told.alarms, ElementsAre(is_alarm(AlarmKind::kJump, 1, 0.05, 0.02)));
  EXPECT_EQ(told.alarms[0].time, drive.poses[kOnset + 1].time);
}

TEST(Watch, ATrainedWatchNamesAJumpAheadAtOnceAndStillAllowsAnEmergencyStop) {
  WatchOptions trusting;
  trusting.trusts_poses = true;
  const auto model = run(test::drive({120, 10, 0.0005, 0, false, 2}), {}, trusting).model;
  const auto ahead = [](double way_m) {
    const Pose from = test::drive({}).poses[kOnset];
    return [=](Pose& pose, int) {
      pose.x_m += way_m * std::cos(from.yaw_rad);
      pose.y_m += way_m * std::sin(from.yaw_rad);
    };
  };
  EXPECT_THAT(run(with_fault(ahead(0.033), {120, 10, 0.0005}), by(*model)).alarms,
              ElementsAre(is_alarm(AlarmKind::kJump, 0, 0.033, 0.15)));
  EXPECT_THAT(run(test::drive({120, 10, 0.0005, 0, true}), by(*model)).alarms, IsEmpty());
}

TEST(Watch, NamesABurstOfNoiseOnce) {
  Random random(3);
  const Tracked told = run(with_fault([&](Pose& pose, int row) {
    if (row >= 60) return;
    pose.x_m += random.normal(0, 0.05);
    pose.y_m += random.normal(0, 0.05);
  }));
  EXPECT_THAT(told.alarms, ElementsAre(is_alarm(AlarmKind::kNoise, 2, 0.05 * std::sqrt(2), 0.25)));
}

TEST(Watch, NoiseThatStaysIsOneEventAndThenRoutine) {
  Random random(4);
  const auto noisy = [&](Pose& pose, int) { pose.x_m += random.normal(0, 0.05); };
  EXPECT_THAT(run(with_fault(noisy, {300})).alarms,
              ElementsAre(is_alarm(AlarmKind::kNoise, 3, 0.05, 0.2)));
}

TEST(Watch, NamesAFreezeOnceAndNotTheJumpThatEndsIt) {
  const test::Drive truth = test::drive({});
  const Pose& last = truth.poses[kOnset - 1];
  const Pose& behind = truth.poses[kOnset + 19];
  test::Drive drive = with_fault([&](Pose& pose, int row) {
    if (row < 20) pose = {pose.time, last.x_m, last.y_m, kNaN, last.yaw_rad};
  });
  const double size_m = std::hypot(behind.x_m - last.x_m, behind.y_m - last.y_m);
  EXPECT_THAT(run(drive).alarms, ElementsAre(is_alarm(AlarmKind::kFreeze, 1, size_m, 0.05)));
  drive.wheels.clear();
  EXPECT_THAT(run(drive).alarms, ElementsAre(is_alarm(AlarmKind::kFreeze, 1, size_m, 0.05)));
}

TEST(Watch, NamesASlowDriftAgainstTheWheelsOnly) {
  test::Drive drive =
      with_fault([](Pose& pose, int row) { pose.y_m += 0.01 * std::min(row + 1, 150); });
  const Tracked told = run(drive);
  EXPECT_TRUE(told.summary.used_wheels);
  EXPECT_THAT(told.alarms, ElementsAre(is_alarm(AlarmKind::kDrift, 30, 1.5, 0.05)));
  drive.wheels.clear();
  EXPECT_THAT(run(drive).alarms, IsEmpty());
}

TEST(Watch, AnAlarmEndsWithItsFaultAndHasNoEndIfThatOutlastsTheLog) {
  const Pose last = test::drive({}).poses[kOnset - 1];
  Random random(3);
  const std::vector<std::function<void(Pose&, int, int)>> faults = {
      [&](Pose& pose, int row, int rows) { pose.x_m += row < rows ? random.normal(0, 0.05) : 0; },
      [&](Pose& pose, int row, int rows) {
        if (row < rows) pose = {pose.time, last.x_m, last.y_m, kNaN, last.yaw_rad};
      },
      [](Pose& pose, int row, int rows) { pose.y_m += 0.01 * std::min(row + 1, rows); }};
  for (const auto& fault : faults) {
    const Tracked brief = run(with_fault([&](Pose& pose, int row) { fault(pose, row, 60); }));
    ASSERT_EQ(brief.alarms.size(), 1U);
    EXPECT_FALSE(brief.raised[0].end);
    EXPECT_NEAR(to_seconds(brief.alarms[0].end.value_or(Time())), 96, 0.6);
    const Tracked lasting = run(with_fault([&](Pose& pose, int row) { fault(pose, row, 999); }));
    ASSERT_EQ(lasting.alarms.size(), 1U);
    EXPECT_FALSE(lasting.alarms[0].end);
  }
  const Tracked jumped = run(with_fault([](Pose& pose, int) { pose.x_m += 0.2; }));
  EXPECT_EQ(jumped.alarms.at(0).end, jumped.alarms.at(0).time);
}

TEST(Watch, WithoutAYawComparesTheDistanceWithTheWheels) {
  test::Drive drive = test::drive({});
  for (Pose& pose : drive.poses) pose.yaw_rad = kNaN;
  double extra_m = 0;
  for (int row = kOnset; row < kOnset + 100; ++row) {
    extra_m += 0.3 * drive.wheels[row].wheel_speed_mps / 10;
    drive.wheels[row].wheel_speed_mps *= 1.3;
  }
  EXPECT_THAT(run(drive).alarms, ElementsAre(is_alarm(AlarmKind::kDrift, 30, extra_m, 0.1)));
}

TEST(Watch, NamesAStepOfTheHeadingOnceThoughItStaysWrong) {
  test::Drive drive =
      with_fault([](Pose& pose, int) { pose.yaw_rad = wrap_angle(pose.yaw_rad + 0.5); }, {400});
  EXPECT_THAT(run(drive).alarms, ElementsAre(is_alarm(AlarmKind::kHeading, 1, 0.5, 0.05)));
  drive.wheels.clear();
  EXPECT_THAT(run(drive).alarms, ElementsAre(is_alarm(AlarmKind::kHeading, 1, 0.5, 0.05)));
}

TEST(Watch, NamesAHeadingThatPartsFromTheWheels) {
  test::Drive drive = test::drive({});
  for (int row = kOnset; row < kOnset + 60; ++row) drive.wheels[row].yaw_rate_radps += 0.15;
  EXPECT_THAT(run(drive).alarms, ElementsAre(is_alarm(AlarmKind::kHeading, 40, 0.9, 0.1)));
}

/// Stamps the poses as they arrive, in bursts of `least` to `most`.
test::Drive in_bursts(test::Drive drive, std::size_t least, std::size_t most) {
  Random random(5);
  for (std::size_t first = 0, end = 0; first < drive.poses.size(); first = end) {
    end = std::min(first + least + random.below(most - least + 1), drive.poses.size());
    const Time arrival = drive.poses[end - 1].time;
    for (std::size_t i = first; i < end; ++i) {
      drive.poses[i].time = arrival + std::chrono::microseconds(100 * (i - first));
    }
  }
  return drive;
}

TEST(Watch, PosesThatAreStampedInBurstsAreWatchedAndForecastLikeEvenOnes) {
  const test::Drive even = with_fault([](Pose& pose, int) { pose.x_m += 0.2; });
  const double even_error_m = run(even).error_m(30);
  for (const auto& [least, most] : {std::pair(2, 2), {6, 6}, {20, 20}, {1, 8}}) {
    const test::Drive drive = in_bursts(even, least, most);
    const Tracked told = run(drive);
    ASSERT_THAT(told.alarms, ElementsAre(is_alarm(AlarmKind::kJump, most, 0.2, 0.1))) << most;
    EXPECT_EQ(told.alarms[0].time, drive.poses[kOnset].time);
    EXPECT_EQ(told.forecasts.back().time, drive.poses.back().time);
    EXPECT_LE(told.summary.holes, 3U) << most;
    EXPECT_LT(told.error_m(30), 1.3 * even_error_m) << most;
  }
}

TEST(Watch, PosesThatAreLostFromBurstsAreNoJumps) {
  test::Drive drive = in_bursts(test::drive({}), 5, 5);
  drive.wheels.clear();
  drive.poses.erase(drive.poses.begin() + 1100, drive.poses.begin() + 1105);
  drive.poses.erase(drive.poses.begin() + 1001, drive.poses.begin() + 1003);
  drive.poses.erase(drive.poses.begin() + kOnset);
  EXPECT_THAT(run(drive).alarms, IsEmpty());
}

TEST(Watch, BurstsWhoseStampsAreRightAreNoHoles) {
  test::Drive drive;
  for (int row = 0; row < 6000; ++row) {
    const double time_s = 0.6 * std::floor(row / 6.0) + 0.002 * (row % 6);
    drive.poses.push_back({time_from_seconds(time_s), time_s, time_s < 500 ? 0 : 0.5});
  }
  const Tracked told = run(drive);
  ASSERT_EQ(told.alarms.size(), 1U);
  EXPECT_NEAR(to_seconds(told.alarms[0].time), 500.4, 0.61);  // That burst, or the next.
  EXPECT_LE(told.summary.holes, 3U);
}

/// The poses of the `rows` before the onset are lost.
test::Drive with_hole(test::Drive drive, int rows) {
  drive.poses.erase(drive.poses.begin() + kOnset - rows, drive.poses.begin() + kOnset);
  return drive;
}

TEST(Watch, TheWheelsTellOfAJumpAcrossAHole) {
  for (const int rows : {8, 25}) {
    EXPECT_THAT(run(with_hole(test::drive({}), rows)).alarms, IsEmpty());
    test::Drive drive = with_hole(with_fault([](Pose& pose, int) { pose.y_m += 1; }), rows);
    EXPECT_THAT(run(drive).alarms, ElementsAre(is_alarm(AlarmKind::kJump, 1, 1, 0.05))) << rows;
    drive.wheels.clear();
    EXPECT_THAT(run(drive).alarms, IsEmpty());
  }
}

TEST(Watch, PosesThatAStallHeldUpAreNoJump) {
  test::Drive drive = test::drive({});
  for (int row = 0; row < 20; ++row) {
    drive.poses[kOnset + row].time = drive.poses[kOnset + 19].time + std::chrono::microseconds(row);
  }
  const Tracked told = run(drive);
  EXPECT_EQ(told.summary.holes, 1U);
  EXPECT_THAT(told.alarms, IsEmpty());
}

TEST(Watch, WheelsThatShareTheHoleTellByTheirPosesUnlessTheyWereReset) {
  const auto alarms = [](double jump_m, bool resets) {
    const test::Drive truth = test::drive({120, 10, 0});
    test::Drive drive = with_hole(with_fault([&](Pose& pose, int) { pose.y_m += jump_m; }), 25);
    const auto planar = [&](int row) {
      return Pose2{truth.poses[row].x_m, truth.poses[row].y_m, truth.poses[row].yaw_rad};
    };
    for (int row = 0; row < static_cast<int>(drive.wheels.size()); ++row) {
      const Pose2 origin = resets && row >= kOnset ? planar(kOnset - 5).inverse() : Pose2{90, 0, 1};
      const Pose2 pose = origin * planar(row);
      drive.wheels[row] = {truth.poses[row].time};
      if (row >= kOnset - 25 && row < kOnset) continue;
      drive.wheels[row].x_m = pose.x_m;
      drive.wheels[row].y_m = pose.y_m;
      drive.wheels[row].yaw_rad = pose.yaw_rad;
    }
    return run(drive).alarms;
  };
  EXPECT_THAT(alarms(1, false), ElementsAre(is_alarm(AlarmKind::kJump, 1, 1, 0.05)));
  EXPECT_THAT(alarms(0, false), IsEmpty());
  EXPECT_THAT(alarms(0, true), IsEmpty());
}

// Its spins carry the yaw through +-pi thousands of times.
TEST(Watch, EightHoursOfRoughDrivingAndCorrectionsRaiseAtMostOneAlarm) {
  const test::Drive drive = test::drive({8 * 3600, 10, 0.002, 0.05, true});
  TrajectoryMonitor tracker({}, {}, {});
  for (std::size_t i = 0; i < drive.poses.size(); ++i) {
    tracker.add(drive.poses[i]);
    tracker.add(drive.wheels[i]);
  }
  tracker.finish();
  const TrackSummary summary = tracker.summary();
  EXPECT_LE(std::accumulate(summary.alarms.begin(), summary.alarms.end(), std::size_t{0}), 1U);
  EXPECT_GT(summary.baseline_s, 4 * 3600);
}

TEST(Watch, StopsOfAPoseWithoutNoiseAreNoFreezes) {
  for (const double correction_m : {0.0, 0.05}) {
    test::Drive drive = test::drive({1200, 10, 0, correction_m, true, 2});
    drive.wheels.clear();
    EXPECT_THAT(run(drive, by(Method::kCv)).alarms, IsEmpty()) << correction_m;
  }
}

TEST(Watch, APoseThatIsSentMoreOftenThanItChangesIsQuiet) {
  test::Drive drive = test::drive({});
  for (std::size_t i = 0; i < drive.poses.size(); ++i) {
    const Time time = drive.poses[i].time;
    drive.poses[i] = drive.poses[i - i % 3];
    drive.poses[i].time = time;
  }
  EXPECT_THAT(run(drive).alarms, IsEmpty());
}

TEST(Watch, TrainingMakesRareCorrectionsRoutineAndTheToleranceSetsHowManyAlarm) {
  const auto corrected = [](std::uint64_t seed) {
    test::Drive drive = test::drive({1800, 10, 0.001, 0, false, seed});
    drive.wheels.clear();
    Random random(seed);
    double offset_m = 0;
    for (std::size_t i = 0; i < drive.poses.size(); ++i) {
      if (i % 150 == 149) offset_m += 0.03 / std::sqrt(1 - random.uniform());  // A heavy tail.
      drive.poses[i].x_m += offset_m;
    }
    return drive;
  };
  WatchOptions watch;
  watch.trusts_poses = true;
  const Tracked taught = run(corrected(1), by(Method::kCv), watch);
  EXPECT_LT(taught.summary.baseline_s, taught.summary.needed_s);

  const auto alarms_at = [&](double per_hour) {
    return run(corrected(2), by(*taught.model), {per_hour}).alarms.size();
  };
  EXPECT_GT(run(corrected(2), by(Method::kCv)).alarms.size(), 2 * alarms_at(10));
  EXPECT_LE(alarms_at(600), 30U);
  EXPECT_GT(alarms_at(600), 2 * alarms_at(10));
}

TEST(Watch, TheLeastJumpIsAnOption) {
  WatchOptions watch;
  watch.min_jump_m = 0.3;
  const test::Drive drive = with_fault([](Pose& pose, int) { pose.x_m += 0.2; });
  EXPECT_THAT(run(drive, {}, watch).alarms, IsEmpty());
}

}  // namespace
}  // namespace navmend::track
