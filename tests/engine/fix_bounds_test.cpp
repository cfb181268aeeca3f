#include <gmock/gmock.h>

#include "engine/fix_repair.hpp"

namespace navmend::engine {
namespace {

using gnss::AidFault;

/// A field robot with RTK, and a gap from 150 to 165 s. Bounds are held against its true path.
class FixBounds : public testing::Test {
 protected:
  void SetUp() override {
    drive.speed_mps = [](double t) { return 1.2 + 0.3 * std::sin(t / 4.3); };
    drive.turn_radps = [](double t) { return 0.14 * std::sin(t / 8) + 0.08 * std::sin(t / 21); };
    drive.duration_s = 200;
    drive.tick_s = 0.05;
    drive.period_s = 0.25;
    drive.noise_m = 0.02;
    drive.has_doppler = false;
    drive.lose(150, 165);
  }

  /// Applies `spoil` to the readings of one type between two times.
  template <class Reading, class Spoil>
  static Drive spoilt(Drive made, double from_s, double to_s, Spoil spoil) {
    for (Drive::Reading& reading : made.readings) {
      Reading* value = std::get_if<Reading>(&reading);
      if (value == nullptr) continue;
      const double t = Drive::seconds_at(value->time);
      if (t >= from_s && t < to_s) spoil(*value);
    }
    return made;
  }

  /// Returns the repair, of which nine estimates in ten must lie within their bound.
  static FixRepair expect_bounded(const Drive& made, bool causal) {
    FixRepair repair(made, any_bound(), causal);
    const auto is_outside = [&](const Fix& fix) { return !(made.error_m(fix) <= fix.bound_m); };
    EXPECT_FALSE(repair.lost.empty());
    EXPECT_LE(10 * std::count_if(repair.lost.begin(), repair.lost.end(), is_outside),
              repair.lost.size())
        << (causal ? "live" : "offline") << ": up to " << made.worst_error_m(repair.lost)
        << " m off";
    return repair;
  }

  static void expect_bounded(const Drive& made) {
    for (const bool causal : {true, false}) expect_bounded(made, causal);
  }

  static auto is_fault(Aid aid, AidFault fault) {
    return testing::AllOf(testing::Field(&AidFaultRun::aid, aid),
                          testing::Field(&AidFaultRun::fault, fault));
  }

  Drive drive;
};

TEST_F(FixBounds, StayTightWithSoundAids) {
  drive.has_wheels = drive.has_gyro = drive.has_accelerometer = true;
  drive.record();
  for (const bool causal : {true, false}) {
    const FixRepair repair = expect_bounded(drive, causal);
    EXPECT_LT(repair.summary.outages.at(0).bound_m, 1.5);
    EXPECT_THAT(repair.summary.aid_faults, testing::IsEmpty());
  }
}

TEST_F(FixBounds, HoldWhenTheWheelsDieSpinOrFlip) {
  drive.has_wheels = true;
  drive.record();
  for (const double factor : {0.0, 2.0, 0.7, -1.0}) {
    for (const auto& [from_s, to_s] : {std::pair{140, 200}, {148, 200}, {153, 161}}) {
      SCOPED_TRACE(testing::Message() << factor << " from " << from_s << " s");
      const Drive made = spoilt<Odometry>(
          drive, from_s, to_s, [&](Odometry& wheels) { wheels.wheel_speed_mps *= factor; });
      for (const bool causal : {true, false}) {
        EXPECT_THAT(expect_bounded(made, causal).summary.aid_faults,
                    testing::Contains(testing::Field(&AidFaultRun::aid, Aid::kWheels)));
      }
    }
  }
}

TEST_F(FixBounds, OfflineDropWheelsThatMissTheFarEnd) {
  drive.has_wheels = true;
  const Drive made = spoilt<Odometry>(drive.record(), 153, 161, [](Odometry& wheels) {
    wheels.wheel_speed_mps *= 1 + std::sin((Drive::seconds_at(wheels.time) - 153) * kPi / 8);
  });
  const FixRepair repair = expect_bounded(made, /*causal=*/false);
  EXPECT_LT(made.worst_error_m(repair.lost), 1);
  EXPECT_THAT(repair.summary.aid_faults,
              testing::ElementsAre(is_fault(Aid::kWheels, AidFault::kMissesFarEnd)));
}

TEST_F(FixBounds, HoldWhenTheGyroFlipsOrIsMisScaled) {
  drive.has_wheels = drive.has_gyro = true;
  drive.record();
  for (const float factor : {-1.0F, 2.0F}) {
    for (const double from_s : {140, 149, 153}) {
      SCOPED_TRACE(testing::Message() << factor << " from " << from_s << " s");
      expect_bounded(spoilt<Imu>(drive, from_s, 200, [&](Imu& imu) {
        for (float& radps : imu.gyro_radps) radps *= factor;
      }));
    }
  }
}

TEST_F(FixBounds, TheWheelsStandInForAFrozenOrSilentGyro) {
  drive.has_wheels = drive.has_gyro = drive.has_accelerometer = true;
  drive.record();
  for (const AidFault fault : {AidFault::kFrozen, AidFault::kSilent}) {
    for (const double from_s : {148, 153}) {
      std::optional<Imu> held;
      if (fault == AidFault::kSilent) held = Imu{};
      const Drive made = spoilt<Imu>(drive, from_s, 200, [&](Imu& imu) {
        held = held.value_or(imu);
        imu.gyro_radps = held->gyro_radps;
      });
      expect_bounded(made, /*causal=*/false);
      const FixRepair live = expect_bounded(made, /*causal=*/true);
      EXPECT_LT(made.worst_error_m(live.lost), 2);
      ASSERT_THAT(live.summary.aid_faults, testing::ElementsAre(is_fault(Aid::kGyro, fault)));
      EXPECT_NEAR(Drive::seconds_at(live.summary.aid_faults[0].start), from_s + 1, 1);
      EXPECT_EQ(live.summary.aid_streams[static_cast<int>(Aid::kGyro)], "/imu");
    }
  }
}

TEST_F(FixBounds, AFrozenImuIsNoStandstill) {
  drive.has_gyro = drive.has_accelerometer = true;
  std::optional<Imu> held;
  expect_bounded(spoilt<Imu>(drive.record(), 152, 200, [&](Imu& imu) {
    held = held.value_or(imu);
    imu = {imu.time, held->gyro_radps, held->accel_mps2};
  }));
}

TEST_F(FixBounds, IncludeWhatTheReceiverSaysOfItsError) {
  drive.has_wheels = true;
  const std::vector<void (*)(Fix&, bool)> statements = {
      [](Fix& fix, bool is_poor) { fix.accuracy_m = is_poor ? 1 : 0.02F; },
      [](Fix& fix, bool is_poor) { fix.hdop = is_poor ? 4 : 0.8F; },
      [](Fix& fix, bool is_poor) { fix.quality = is_poor ? 1 : 4; },
      [](Fix& fix, bool is_poor) { fix.quality = is_poor ? 5 : 4; }};
  drive.record();
  for (const auto state : statements) {
    for (const double from_s : {100.0, 149.5, 160.0}) {
      SCOPED_TRACE(from_s);
      expect_bounded(spoilt<Fix>(drive, 0, 201, [&](Fix& fix) {
        const bool is_poor = Drive::seconds_at(fix.time) >= from_s;
        state(fix, is_poor);
        fix.lat_deg += is_poor ? 0.9 / 111'200 : 0;
      }));
    }
  }
}

TEST_F(FixBounds, AreNeverTighterThanTheStatedAccuracy) {
  const Drive made = spoilt<Fix>(drive.record(), 0, 201, [](Fix& fix) { fix.accuracy_m = 3; });
  for (const bool causal : {true, false}) {
    for (const Fix& fix : FixRepair(made, any_bound(), causal).lost)
      EXPECT_GE(fix.bound_m, 3 * kSigmasPerBound);
  }
}

TEST_F(FixBounds, HoldWhenTheFixBesideAGapLacksItsSpeed) {
  Drive car;
  car.wind();
  car.duration_s = 2000;
  car.tick_s = 0.25;
  car.is_lost = [](double t) { return t > 100 && t < 1990 && std::fmod(t, 40) < 5; };
  car.record();
  for (const float unknown : {kNaNf, 0.0F}) {
    for (const double beside_s : {39, 5}) {
      if (unknown == 0 && beside_s == 5) continue;  // After a gap, 0 may well be true.
      expect_bounded(spoilt<Fix>(car, 100, 2000, [&](Fix& fix) {
        if (std::fmod(Drive::seconds_at(fix.time), 40) == beside_s)
          fix.speed_mps = fix.course_deg = unknown;
      }));
    }
  }
}

TEST_F(FixBounds, HoldForAFirstStartStopOrTurn) {
  using Profile = std::function<double(double)>;
  const Profile steady = [](double) { return 1.2; };
  const Profile straight = [](double) { return 0; };
  const std::vector<std::pair<Profile, Profile>> manoeuvres = {
      {[](double t) { return std::clamp(t - 151, 0.0, 1.2); }, straight},
      {[](double t) { return std::clamp(std::max(50 - t, t - 151), 0.0, 1.2); }, straight},
      {[](double t) { return std::clamp(std::max(140 - t, t - 151), 0.0, 1.2); }, straight},
      {[](double t) { return std::clamp((156 - t) / 2, 0.0, 1.2); }, straight},
      {steady, [](double t) { return std::clamp(1.5 - std::abs(t - 155) / 2, 0.0, 0.3); }}};
  for (std::size_t i = 0; i < manoeuvres.size(); ++i) {
    for (const bool has_wheels : {false, true}) {
      SCOPED_TRACE(testing::Message() << "manoeuvre " << i << ", wheels " << has_wheels);
      Drive made = drive;
      std::tie(made.speed_mps, made.turn_radps) = manoeuvres[i];
      made.has_wheels = has_wheels;
      expect_bounded(made.record());
    }
  }
}

TEST_F(FixBounds, TheWheelsAreFollowedThroughAFirstTurn) {
  drive.turn_radps = [](double t) { return std::clamp(0.9 - std::abs(t - 156) / 5, 0.0, 0.3); };
  drive.has_wheels = true;
  drive.record();
  for (const bool causal : {true, false})
    EXPECT_LT(drive.worst_error_m(expect_bounded(drive, causal).lost), 1.5);
}

TEST_F(FixBounds, StayTightWhileTheWheelsShowThatAParkedRobotStands) {
  drive.speed_mps = drive.turn_radps = [](double) { return 0; };
  drive.has_wheels = true;
  EXPECT_LT(expect_bounded(drive.record(), /*causal=*/true).lost.back().bound_m, 0.3);
}

}  // namespace
}  // namespace navmend::engine
