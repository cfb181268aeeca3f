#include <gmock/gmock.h>

#include <random>

#include "gnss/replay.hpp"

namespace navmend::gnss {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<double> times_s_of(const std::vector<Fix>& fixes) {
  std::vector<double> times_s;
  times_s.reserve(fixes.size());
  for (const Fix& fix : fixes) times_s.push_back(Drive::seconds_at(fix.time));
  return times_s;
}

TEST(LostEpochs, FollowTheReceiversPeriod) {
  Drive drive;
  drive.period_s = 0.2;
  drive.duration_s = 40;
  drive.lose(30, 30.6);
  const Replay replay(drive.record());
  EXPECT_THAT(times_s_of(replay.lost), ElementsAre(30, 30.2, 30.4));
  for (const Fix& fix : replay.lost) {
    EXPECT_EQ(fix.origin, Origin::kEstimated);
    EXPECT_EQ(fix.method, FixMethod::kAuto);
    EXPECT_LT(drive.error_m(fix), 0.4);
    EXPECT_NEAR(fix.alt_m, drive.truth_for(fix).alt_m, 0.05);
    EXPECT_NEAR(fix.speed_mps, 10, 0.5);
    EXPECT_NEAR(fix.course_deg, drive.truth_for(fix).course_deg, 3);
  }
}

TEST(LostEpochs, AreNotMadeUpForStampsInWholeSeconds) {
  Drive drive;
  drive.period_s = 2.06;
  for (Drive::Reading& reading : drive.record().readings) {
    Time& time = std::get<Fix>(reading).time;
    time = Drive::time_at(std::floor(Drive::seconds_at(time)));
  }
  const Replay replay(drive);
  EXPECT_THAT(replay.lost, IsEmpty());
  EXPECT_THAT(replay.suspect_times_s(), IsEmpty());
}

TEST(LostEpochs, StopAtTheLongestOutage) {
  Drive drive;
  drive.lose(100, 200);
  BridgeOptions options = unlimited();
  options.max_outage_s = 3;
  const Replay replay(drive.record(), options);
  EXPECT_THAT(times_s_of(replay.lost), ElementsAre(100, 101, 102));
  EXPECT_EQ(replay.receipts[100].ends_outage.value_or(Receipt::Return{}).start,
            Drive::time_at(100));
}

TEST(LostEpochs, AreDeclinedPastTheLimit) {
  Drive drive;
  drive.wind();
  drive.lose(200, 260);
  const Replay all(drive.record());
  const Replay limited(drive, {});
  ASSERT_EQ(limited.lost.size(), 60U);
  for (std::size_t i = 0; i < 60; ++i) {
    EXPECT_EQ(limited.lost[i].has_position(), all.lost[i].bound_m <= 25);
    EXPECT_GT(all.lost[i].bound_m, i > 0 ? all.lost[i - 1].bound_m : 0);
  }
  EXPECT_EQ(limited.lost.front().origin, Origin::kEstimated);
  EXPECT_EQ(limited.lost.back().origin, Origin::kMissing);
}

TEST(FlaggedEpochs, AreReplacedButNotBeforeTheFirstFix) {
  Drive drive;
  drive.record();
  for (const int t : {0, 1, 100, 101}) drive.fix_at(t) = Fix{Drive::time_at(t)};
  const Replay replay(drive);
  EXPECT_THAT(replay.lost, IsEmpty());
  EXPECT_FALSE(replay.receipts[1].replaced);
  EXPECT_EQ(replay.receipts[1].fix.origin, Origin::kMissing);
  EXPECT_TRUE(replay.receipts[101].replaced);
  EXPECT_LT(drive.error_m(replay.receipts[101].fix), 0.5);
  EXPECT_LT(replay.receipts[102].ends_outage.value_or(Receipt::Return{}).error_m, 0.7);
}

TEST(FlaggedEpochs, KeepTheReceiversEstimateAndLearnNothingFromIt) {
  Drive drive;
  drive.lose(101, 104);
  drive.record().displace(100, 101, 12);
  drive.fix_at(100).origin = Origin::kEstimated;
  drive.fix_at(100).method = FixMethod::kReceiver;
  const Replay replay(drive);
  EXPECT_EQ(replay.receipts[100].fix.lat_deg, drive.fix_at(100).lat_deg);
  EXPECT_NEAR(replay.receipts[100].fix.bound_m, 12.7, 0.7);
  EXPECT_LT(drive.worst_error_m(replay.lost), 1);
}

void expect_same_on_another_clock(Duration offset, Duration tick) {
  static const Drive recorded = [] {
    Drive drive;
    drive.wind();
    drive.duration_s = 40;
    drive.lose(30, 35);
    return drive.record();
  }();
  Bridge bridge(unlimited());
  std::vector<Fix> lost;
  const auto take = [&](const Fix& fix) { lost.push_back(fix); };
  Time now = Drive::time_at(0) + offset;
  for (const Drive::Reading& reading : recorded.readings) {
    const Fix& fix = std::get<Fix>(reading);
    for (; now < fix.time + offset; now += tick) bridge.advance_to(now, take);
    bridge.push(fix, fix.time + offset, take);
  }
  const Replay replay(recorded);
  ASSERT_EQ(times_s_of(lost), times_s_of(replay.lost));
  EXPECT_EQ(lost.back().lat_deg, replay.lost.back().lat_deg);
}

TEST(Estimates, DoNotDependOnTheCallersClock) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const std::chrono::milliseconds offset(static_cast<int>(random() % 200'000'000) - 100'000'000);
    expect_same_on_another_clock(offset, std::chrono::milliseconds(7 + random() % 3000));
  }
}

TEST(Estimates, AreDueAMarginAfterTheirEpoch) {
  Drive drive;
  drive.duration_s = 20;
  Replay replay(drive.record());
  EXPECT_EQ(replay.bridge.next_due(), Drive::time_at(21.6));
  int taken = 0;
  replay.bridge.advance_to(Drive::time_at(21.59), [&](const Fix&) { ++taken; });
  EXPECT_EQ(taken, 0);
  replay.bridge.advance_to(Drive::time_at(21.61), [&](const Fix&) { ++taken; });
  EXPECT_EQ(taken, 1);
}

TEST(Estimates, StartAfreshWhenTheClockJumpsBack) {
  Drive drive;
  drive.wind();
  drive.duration_s = 100;
  drive.lose(80, 85);
  const std::vector<Drive::Reading> once = drive.record().readings;
  drive.readings.insert(drive.readings.end(), once.begin(), once.end());
  const Replay replay(drive);
  ASSERT_EQ(replay.lost.size(), 10U);
  EXPECT_EQ(replay.lost[9].lat_deg, replay.lost[4].lat_deg);
  EXPECT_THAT(replay.suspect_times_s(), IsEmpty());
}

TEST(Estimates, HoldAcrossTheDateLineAPoleAndAThousandKilometres) {
  struct Case {
    LatLon start;
    double heading_rad;
    double duration_s;
  };
  for (const Case& place :
       {Case{{10, 179.972}, 0, 120}, Case{{89.972, 30}, 1.57, 120}, Case{{60, 10}, 0.3, 33'400}}) {
    Drive drive;
    drive.start = place.start;
    drive.first_heading_rad = place.heading_rad;
    drive.duration_s = place.duration_s;
    drive.tick_s = 1;
    drive.speed_mps = [](double) { return 30; };
    drive.lose(place.duration_s - 20, place.duration_s - 10);
    const Replay replay(drive.record());
    EXPECT_LT(drive.worst_error_m(replay.lost), 2) << place.start.lat_deg;
    EXPECT_NEAR(replay.lost.back().course_deg, drive.truth_for(replay.lost.back()).course_deg, 1);
    EXPECT_THAT(replay.suspect_times_s(), IsEmpty());
  }
}

void expect_finite_on_wild_input(std::mt19937& random) {
  static const Drive recorded = [] {
    Drive drive;
    drive.wind();
    drive.duration_s = 60;
    drive.tick_s = 0.25;
    drive.has_gyro = drive.has_accelerometer = drive.has_compass = drive.has_wheels = true;
    drive.lose(50, 55);
    return drive.record();
  }();
  Drive drive = recorded;
  constexpr std::array kWild = {kNaNf, kInff, -kInff, 0.0F, 1e30F, -1e-30F, 99.0F, -30.0F};
  const auto wild = [&] { return kWild[random() % kWild.size()]; };
  for (int i = 0; i < 30; ++i) {
    Drive::Reading& reading = drive.readings[random() % drive.readings.size()];
    if (Fix* fix = std::get_if<Fix>(&reading)) {
      fix->alt_m = fix->speed_mps = wild();
      fix->hdop = fix->course_deg = wild();
      if (i % 3 == 0) fix->lat_deg = wild();
    } else if (Imu* imu = std::get_if<Imu>(&reading)) {
      imu->gyro_radps[1] = imu->accel_mps2[0] = imu->mag_ut[2] = wild();
    } else {
      std::get<Odometry>(reading).wheel_speed_mps = wild();
    }
  }
  const Replay replay(drive, unlimited(kMethods[random() % kMethods.size()]));
  EXPECT_EQ(replay.lost.size(), 5U);
  for (const Fix& fix : replay.lost) EXPECT_TRUE(fix.has_position() && std::isfinite(fix.bound_m));
}

TEST(Estimates, StayFiniteWhateverComesIn) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) expect_finite_on_wild_input(random);
}

TEST(Gate, FlagsAStalePositionOnlyWhileMoving) {
  for (const bool has_doppler : {true, false}) {
    Drive drive;
    drive.has_doppler = has_doppler;
    drive.lose(103, 106);
    drive.record();
    for (const int t : {100, 101, 102}) {
      drive.fix_at(t).lat_deg = drive.fix_at(99).lat_deg;
      drive.fix_at(t).lon_deg = drive.fix_at(99).lon_deg;
    }
    const Replay replay(drive);
    EXPECT_THAT(replay.suspect_times_s(), ElementsAre(100, 101, 102));
    EXPECT_EQ(replay.receipts[101].fix.origin, Origin::kMeasured);
    EXPECT_LT(drive.worst_error_m(replay.lost), 2);

    Drive stopping;
    stopping.has_doppler = has_doppler;
    stopping.noise_m = 0;
    stopping.speed_mps = [](double t) { return std::clamp(2 * (100 - t), 0.0, 10.0); };
    EXPECT_THAT(Replay(stopping.record()).suspect_times_s(), IsEmpty());
  }
}

TEST(Gate, KeepsWrongFixesBeforeAGapOutOfTheBridge) {
  Drive drive;
  drive.lose(102, 107);
  drive.record().displace(100, 102, 60);
  const Replay replay(drive);
  EXPECT_THAT(replay.suspect_times_s(), ElementsAre(100, 101));
  EXPECT_LT(drive.worst_error_m(replay.lost), 2);
  EXPECT_GT(replay.lost.front().bound_m, 59) << "they might have been right";
}

TEST(Gate, TakesABurstOfStampsForNoJump) {
  Drive drive;
  drive.period_s = 0.2;
  drive.has_doppler = false;
  drive.duration_s = 60;
  int count = 0;
  for (Drive::Reading& reading : drive.record().readings) {
    const std::div_t burst = std::div(count++, 5);
    std::get<Fix>(reading).time = Drive::time_at(burst.quot + 0.001 * burst.rem);
  }
  EXPECT_THAT(Replay(drive).suspect_times_s(), IsEmpty());
}

TEST(Gate, LocksFixesOutNoLongerThanStated) {
  Drive drive;
  drive.lose(140, 143);
  drive.record().displace(0, 100, 5000);
  const Replay replay(drive);
  EXPECT_EQ(replay.suspect_times_s().size(), 30U);
  EXPECT_EQ(replay.receipts[130].status, FixStatus::kRestart);
  EXPECT_LT(drive.worst_error_m(replay.lost), 2);
}

TEST(Bounds, CoverAbout95PercentForEveryMethod) {
  Drive drive;
  drive.wind();
  drive.tick_s = 0.25;
  drive.duration_s = 3000;
  drive.is_lost = [](double t) { return t > 100 && std::fmod(t, 37) < 5; };
  drive.record();
  for (const FixMethod method : kMethods) {
    const std::vector<Fix> lost = Replay(drive, unlimited(method)).lost;
    const auto covered = std::count_if(lost.begin(), lost.end(), [&](const Fix& fix) {
      return drive.error_m(fix) <= fix.bound_m;
    });
    const double coverage = static_cast<double>(covered) / static_cast<double>(lost.size());
    EXPECT_GT(coverage, 0.9) << to_string(method);
    if (method == FixMethod::kAuto) {
      EXPECT_LT(coverage, 0.99);
    }
  }
}

TEST(Bounds, WidenWhenReceptionFadesBeforeAGap) {
  Drive drive;
  drive.lose(100, 105);
  const float plain_m = Replay(drive.record()).lost.back().bound_m;
  Drive flagged = drive;
  flagged.readings.insert(flagged.readings.begin() + 100, Fix{Drive::time_at(100)});
  EXPECT_FLOAT_EQ(Replay(flagged).lost.back().bound_m / plain_m, 1.7F);
  for (const int t : {97, 98, 99}) drive.fix_at(t).satellites = 5;
  EXPECT_NEAR(Replay(drive).lost.back().bound_m / plain_m, 1.55, 0.1);
  for (const int t : {97, 98, 99}) drive.fix_at(t).satellites = 3;
  EXPECT_FLOAT_EQ(Replay(drive).lost.back().bound_m / plain_m, 2);
}

}  // namespace
}  // namespace navmend::gnss
