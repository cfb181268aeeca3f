#include "navmend/engine/fix_stage.hpp"

#include <gmock/gmock.h>

#include "engine/fix_repair.hpp"
#include "navmend/engine/detail/fix_survey.hpp"

namespace navmend::engine {
namespace {

TEST(FixStage, EmitsEveryEpochInOrderAndLeavesMeasurementsAlone) {
  Drive drive;
  drive.wind();
  drive.lose(100, 110);
  drive.record();
  for (const bool causal : {true, false}) {
    const FixRepair repair(drive, any_bound(), causal);
    ASSERT_EQ(repair.all.size(), 301U);
    for (int t = 0; t <= 300; ++t) EXPECT_EQ(repair.all[t].time, Drive::time_at(t));
    EXPECT_EQ(repair.all[99].lat_deg, drive.fix_at(99).lat_deg);
    EXPECT_GE(repair.before_finish, causal ? 301U : 210U);

    ASSERT_EQ(repair.summary.outages.size(), 1U);
    const Outage& outage = repair.summary.outages[0];
    EXPECT_EQ(outage.start, Drive::time_at(100));
    EXPECT_EQ(outage.duration_s, 10);
    EXPECT_EQ(outage.estimated, 10U);
    EXPECT_EQ(outage.method, FixMethod::kAuto);
    EXPECT_EQ(outage.bound_m, repair.lost[causal ? 9 : 4].bound_m);
    EXPECT_GT(outage.return_error_m, 1);
  }
}

TEST(FixStage, OfflineBeatsTheStraightLineWithinItsBounds) {
  Drive drive;
  drive.wind();
  drive.duration_s = 900;
  drive.is_lost = [](double t) { return t > 50 && t < 890 && std::fmod(t, 43) < 8; };
  const std::vector<Fix> lost = FixRepair(drive.record()).lost;
  const double line_m = drive.worst_error_m(FixRepair(drive, any_bound(FixMethod::kLinear)).lost);
  EXPECT_LT(drive.worst_error_m(lost), line_m / 10);
  std::size_t covered = 0;
  for (const Fix& fix : lost) {
    covered += drive.error_m(fix) <= fix.bound_m ? 1 : 0;
    EXPECT_NEAR(fix.alt_m, drive.truth_for(fix).alt_m, 0.01);
    EXPECT_NEAR(fix.speed_mps, drive.truth_for(fix).speed_mps, 1);
    EXPECT_NEAR(std::remainder(fix.course_deg - drive.truth_for(fix).course_deg, 360), 0, 8);
  }
  EXPECT_GT(covered, lost.size() * 9 / 10);
}

TEST(FixStage, OfflineTakesAStopAndADetourFromTheWheels) {
  Drive drive;
  drive.wind();
  const auto moving = [](double t) { return std::clamp((std::abs(t - 220) - 5) / 4, 0.0, 1.0); };
  drive.speed_mps = [=, speed = drive.speed_mps](double t) { return speed(t) * moving(t); };
  drive.turn_radps = [=, turn = drive.turn_radps](double t) { return turn(t) * moving(t); };
  drive.lose(200, 240);
  Drive plain = drive;
  EXPECT_GT(plain.worst_error_m(FixRepair(plain.record()).lost), 20);
  drive.has_wheels = true;
  const std::vector<Fix> lost = FixRepair(drive.record()).lost;
  EXPECT_LT(drive.worst_error_m(lost), 3);
  EXPECT_LT(Drive::apart_m(lost.at(17), lost.at(24)), 0.05);
}

TEST(FixStage, OfflineIgnoresWrongFixesAtEitherEndOfAGap) {
  struct Case {
    int from_s, to_s;
    double north_m;
  };
  for (const Case& wrong : {Case{215, 235, 700}, Case{215, 220, 80}, Case{215, 216, 30},
                            Case{194, 200, 50}, Case{199, 200, 300}}) {
    Drive drive;
    drive.lose(200, 215);
    drive.record().displace(wrong.from_s, wrong.to_s, wrong.north_m);
    const FixRepair repair(drive);
    EXPECT_LT(drive.worst_error_m(repair.lost), 2) << wrong.north_m;
    for (int t = 0; t <= 300; ++t) {
      EXPECT_EQ(repair.all.at(t).suspect, t >= wrong.from_s && t < wrong.to_s)
          << t << " s, " << wrong.north_m;
    }
  }
}

TEST(FixStage, OfflineBoundsCoverATurnInALogThatIsOtherwiseStraight) {
  for (const double turn_rad : {0.5, 1.57, 3.1}) {
    Drive drive;
    drive.has_doppler = false;
    drive.turn_radps = [=](double t) { return t > 213 && t < 217 ? turn_rad / 4 : 0; };
    drive.lose(201, 230);
    for (const Fix& fix : FixRepair(drive.record()).lost) {
      EXPECT_LT(drive.error_m(fix), fix.bound_m) << turn_rad;
    }
  }
}

TEST(FixStage, OfflineCutsNoTrialAcrossAClockThatJumpsBack) {
  Drive drive;
  drive.lose(50, 60);
  drive.record();
  const float bound_m = FixRepair(drive).summary.outages.at(0).bound_m;
  for (int t = 150; t <= 300; ++t) drive.fix_at(t).time -= from_seconds(69.5);
  EXPECT_NEAR(FixRepair(drive).summary.outages.at(0).bound_m, bound_m, bound_m / 2);
}

TEST(FixStage, OfflineLeavesALongGapOpenAndLiveStopsInIt) {
  Drive drive;
  drive.lose(100, 200);
  FixOptions options = any_bound();
  options.bridge.max_outage_s = 60;
  const FixRepair offline(drive.record(), options);
  EXPECT_THAT(offline.lost, testing::IsEmpty());
  EXPECT_EQ(offline.summary.outage_s, 100);
  EXPECT_EQ(FixRepair(drive, options, true).lost.size(), 60U);
}

TEST(FixStage, OfflineDeclinesOnlyTheMiddleOfAGap) {
  Drive drive;
  drive.wind();
  drive.duration_s = 600;
  drive.lose(300, 340);
  FixOptions options;
  options.bridge.max_error_m = FixRepair(drive.record()).lost[20].bound_m / 2;
  const FixRepair repair(drive, options);
  EXPECT_EQ(repair.lost.front().origin, Origin::kEstimated);
  EXPECT_EQ(repair.lost[20].origin, Origin::kMissing);
  EXPECT_FALSE(repair.lost[20].has_position());
  EXPECT_EQ(repair.lost.back().origin, Origin::kEstimated);
  EXPECT_EQ(repair.summary.estimated + repair.summary.declined, 40U);
  options.bridge.max_error_m = repair.summary.declined_bound_m;
  EXPECT_EQ(FixRepair(drive, options).summary.declined, 0U);
}

TEST(FixStage, OfflineBridgesAGapRightAfterTheFirstFix) {
  Drive drive;
  drive.duration_s = 12;
  drive.lose(1, 4);
  const FixRepair repair(drive.record());
  EXPECT_EQ(repair.lost.size(), 3U);
  EXPECT_LT(drive.worst_error_m(repair.lost), 0.5);
}

TEST(FixStage, OfflineTakesALateFixForNoOutage) {
  Drive drive;
  std::vector<Sample> samples = test::samples_of(drive.record());
  for (const int t : {100, 101, 102}) samples[t].log_time = Drive::time_at(102.5);
  const FixRepair repair(samples, any_bound(), false);
  EXPECT_THAT(repair.lost, testing::IsEmpty());
  EXPECT_EQ(repair.summary.outage_count, 0U);
}

TEST(FixStage, GoesOnWhileOtherSensorsOutlastTheReceiver) {
  Drive drive;
  drive.has_wheels = true;
  drive.lose(290, 400);
  const FixRepair repair(drive.record());
  EXPECT_EQ(repair.lost.size(), 10U);
  EXPECT_LT(drive.worst_error_m(repair.lost), 2);
  EXPECT_FALSE(repair.summary.outages.at(0).ended);
}

TEST(FixStage, AStrayStampIsSuspectAndCostsOnlyItsOwnEpoch) {
  for (const double stray_s : {104.0, 160.0, 9000.0, 97.5, -9000.0}) {
    Drive drive;
    std::vector<Sample> samples = test::samples_of(drive.record());
    samples[100].get<Fix>()->time = Drive::time_at(stray_s);
    for (const bool causal : {false, true}) {
      const FixRepair repair(samples, any_bound(), causal);
      ASSERT_EQ(repair.lost.size(), 1U) << stray_s;
      EXPECT_EQ(repair.lost[0].time, Drive::time_at(100));
      EXPECT_LT(drive.worst_error_m(repair.lost), repair.lost[0].bound_m);
      EXPECT_EQ(repair.all[100].time, Drive::time_at(stray_s));
      EXPECT_TRUE(repair.all[100].suspect);
      EXPECT_EQ(repair.summary.suspects.at(0).cause, "stamp");
    }
    FixSurvey survey;
    for (const Sample& sample : samples) survey.add(*sample.get<Fix>(), sample.log_time);
    EXPECT_EQ(survey.findings().outage_s, 1);
  }
}

TEST(FixStage, AClockThatIsSetForwardIsNoOutage) {
  Drive drive;
  std::vector<Sample> samples = test::samples_of(drive.record());
  for (std::size_t i = 100; i < samples.size(); ++i)
    samples[i].get<Fix>()->time += from_seconds(200);
  const FixRepair repair(samples, any_bound(), true);
  EXPECT_LE(repair.lost.size(), 3U);
  EXPECT_EQ(repair.summary.measured, samples.size());
  EXPECT_EQ(repair.summary.suspect, 3U);
}

TEST(FixStage, AFastReplaysOutageIsNoStrayStamp) {
  Drive drive;
  drive.lose(100, 130);
  std::vector<Sample> samples = test::samples_of(drive.record());
  for (Sample& sample : samples)
    sample.log_time = Drive::time_at(Drive::seconds_at(sample.log_time) / 10);
  const FixRepair repair(samples, any_bound(), true);
  EXPECT_EQ(repair.lost.size(), 30U);
  EXPECT_EQ(repair.summary.suspect, 0U);
}

TEST(FixStage, TakesATurnFromAYawGyroAlone) {
  Drive drive;
  drive.wind();
  drive.has_gyro = true;
  drive.lose(250, 270);
  std::vector<Sample> samples = test::samples_of(drive.record());
  const double three_axes_m = drive.worst_error_m(FixRepair(samples, any_bound(), true).lost);
  for (Sample& sample : samples) {
    if (Imu* imu = sample.get<Imu>()) imu->gyro_radps[0] = imu->gyro_radps[1] = kNaNf;
  }
  EXPECT_NEAR(drive.worst_error_m(FixRepair(samples, any_bound(), true).lost), three_axes_m, 0.1);
}

TEST(FixSurvey, ListsOutagesAndStaleFixes) {
  Drive drive;
  drive.is_lost = [](double t) { return t == 1 || (t >= 100 && t < 104); };
  drive.record();
  drive.fix_at(200) = Fix{Drive::time_at(200)};
  drive.fix_at(250).lat_deg = drive.fix_at(249).lat_deg;
  drive.fix_at(250).lon_deg = drive.fix_at(249).lon_deg;
  FixSurvey survey;
  for (const Drive::Reading& reading : drive.readings) {
    const Fix& fix = std::get<Fix>(reading);
    survey.add(fix, fix.time);
  }
  const FixFindings found = survey.findings();
  std::vector<std::pair<double, double>> outages;
  outages.reserve(found.outages.size());
  for (const Outage& outage : found.outages)
    outages.emplace_back(Drive::seconds_at(outage.start), outage.duration_s);
  EXPECT_THAT(outages, testing::ElementsAre(testing::Pair(1, 1), testing::Pair(100, 4),
                                            testing::Pair(200, 1)));
  ASSERT_EQ(found.suspects.size(), 1U);
  EXPECT_EQ(found.suspects[0].start, Drive::time_at(250));
  EXPECT_EQ(found.suspects[0].cause, "stale");
}

TEST(FixSurvey, KeepsTheLongestOfTooManyOutages) {
  FixSurvey survey;
  for (int t = 0; t < 120'000; ++t) {
    Fix fix{Drive::time_at(t), 48, 11};
    fix.origin = Origin::kMeasured;
    if (t % 5 != 4 && (t < 119'000 || t > 119'050)) survey.add(fix, fix.time);
  }
  const FixFindings found = survey.findings();
  EXPECT_GT(found.outage_count, 23'900U);
  EXPECT_EQ(found.outages.size(), FixSummary::kMaxListed);
  EXPECT_EQ(found.outages.back().duration_s, 52);
}

}  // namespace
}  // namespace navmend::engine
