#include <gmock/gmock.h>

#include <complex>

#include "engine/fix_repair.hpp"

namespace navmend::engine {
namespace {

using Complex = std::complex<double>;
using gnss::AidFault;

/// A sensor of the base's motion.
struct Odometer {
  std::function<Pose2(double, Pose2)> spoil = [](double, Pose2 step) { return step; };
  double late_s = 0;
  double variance = 1e-6;  ///< That a scan match claims in the gap.
};

/// A slow robot with RTK, and a gap from 200 to 240 s, in which it drives about 12 m. The drive is
/// the antenna's, and the odometries are made from it.
class FixPaths : public testing::Test {
 protected:
  void SetUp() override {
    drive.speed_mps = [](double t) { return 0.3 + 0.05 * std::sin(t / 4.3); };
    drive.turn_radps = [](double t) { return 0.14 * std::sin(t / 8) + 0.08 * std::sin(t / 3.1); };
    drive.duration_s = 270;
    drive.tick_s = 0.05;
    drive.period_s = 0.2;
    drive.noise_m = 0.02;
    drive.has_doppler = false;
    drive.gyro_bias_radps = 0.005;
    drive.lose(200, 240);
  }

  /// The base's steps at 10 Hz.
  [[nodiscard]] std::vector<std::pair<double, Pose2>> steps(const Odometer& sensor) const {
    std::vector<std::pair<double, Pose2>> all;
    Complex antenna_m;
    double heading_rad = drive.first_heading_rad;
    Pose2 last;
    for (int tick = 0; tick * drive.tick_s <= drive.duration_s; ++tick) {
      const double t = tick * drive.tick_s;
      if (tick % 2 == 0) {
        const double yaw_rad = facing_rad ? facing_rad(t) : heading_rad;
        const Complex base_m = antenna_m - lever_m * std::polar(1.0, yaw_rad);
        const Pose2 pose = {base_m.real(), base_m.imag(), yaw_rad};
        all.emplace_back(t + sensor.late_s,
                         tick == 0 ? Pose2{} : sensor.spoil(t, last.inverse() * pose));
        last = pose;
      }
      const double turn_rad = drive.turn_radps(t + drive.tick_s / 2) * drive.tick_s;
      antenna_m += drive.speed_mps(t + drive.tick_s / 2) * drive.tick_s *
                   std::polar(1.0, heading_rad + turn_rad / 2);
      heading_rad += turn_rad;
    }
    return all;
  }

  /// The wheels give poses, and a twist of zero. They read 4% too much, and pull to the left.
  [[nodiscard]] std::vector<Sample> log() {
    std::vector<Sample> samples = test::samples_of(drive.record());
    const auto add = [&](const StreamPtr& stream, auto value) {
      Sample& sample = samples.emplace_back();
      sample.stream = stream;
      sample.log_time = value.time;
      sample.value = value;
    };
    if (wheels) {
      const StreamPtr stream = test::plain(Kind::kOdometry);
      Pose2 pose;
      for (const auto& [t, step] : steps(*wheels)) {
        pose = pose * Pose2{1.04 * step.x_m, 1.04 * step.y_m, step.yaw_rad + 0.01 * step.x_m};
        add(stream, Odometry{Drive::time_at(t), 0, 0, pose.x_m, pose.y_m, pose.yaw_rad});
      }
    }
    if (scans) {
      const StreamPtr stream = added_stream(test::plain(Kind::kScan), Role::kMatched);
      for (const auto& [t, step] : steps(*scans)) {
        ScanMatch match;
        match.time = Drive::time_at(t);
        match.step = step;
        for (const int i : {0, 4, 8})
          match.covariance[i] = drive.is_lost(t) ? scans->variance : 1e-6;
        add(stream, match);
      }
    }
    std::stable_sort(samples.begin(), samples.end(),
                     [](const Sample& a, const Sample& b) { return a.log_time < b.log_time; });
    return samples;
  }

  /// Live and offline, all estimates are this close, and nine in ten are within their bound.
  FixSummary expect_within(double most_m) {
    const std::vector<Sample> samples = log();
    FixSummary live;
    for (const bool causal : {false, true}) {
      const FixRepair repair(samples, any_bound(), causal);
      EXPECT_LT(drive.worst_error_m(repair.lost), most_m) << "causal: " << causal;
      const auto is_outside = [&](const Fix& fix) { return !(drive.error_m(fix) <= fix.bound_m); };
      EXPECT_LE(10 * std::count_if(repair.lost.begin(), repair.lost.end(), is_outside),
                repair.lost.size())
          << "causal: " << causal;
      live = repair.summary;
    }
    return live;
  }

  static auto has_dropped(Aid aid) {
    return testing::Contains(
        testing::AllOf(testing::Field(&AidFaultRun::aid, aid),
                       testing::Field(&AidFaultRun::fault, AidFault::kContradictsAid)));
  }

  Drive drive;
  Complex lever_m;
  std::function<double(double)> facing_rad;  ///< By default, where it goes.
  std::optional<Odometer> wheels;
  std::optional<Odometer> scans;
};

TEST_F(FixPaths, WheelPosesBridgeASlowRobotAndTheSummarySaysWhatTheyGained) {
  wheels.emplace();
  const FixSummary summary = expect_within(0.25);
  ASSERT_EQ(summary.aid_gains.size(), 1);
  EXPECT_THAT(summary.aid_gains[0].aids, testing::ElementsAre(Aid::kWheels));
  EXPECT_LT(5 * summary.aid_gains[0].error_m, summary.aid_gains[0].unaided_error_m);
  EXPECT_THAT(summary.aid_faults, testing::IsEmpty());
}

TEST_F(FixPaths, AHolonomicBaseNeedNotFaceWhereItGoes) {
  wheels.emplace();
  facing_rad = [](double t) { return 2 + std::sin(t / 11); };
  EXPECT_LT(expect_within(0.25).outages.at(0).bound_m, 1.5);
}

TEST_F(FixPaths, ARobotMayBackUpForTheFirstTimeInTheGap) {
  wheels.emplace();
  drive.speed_mps = [](double t) { return 0.3 * std::tanh(215 - t); };
  expect_within(0.25);
}

TEST_F(FixPaths, ScansAloneWillDoWithALeverArmAndALateClock) {
  scans.emplace().late_s = 0.3;
  lever_m = {0.8, -0.5};
  expect_within(0.15);
}

TEST_F(FixPaths, ScansOverruleWheelsThatSpin) {
  scans.emplace();
  wheels.emplace().spoil = [](double t, Pose2 step) {
    step.x_m += t > 210 && t < 216 ? 0.05 : 0;
    return step;
  };
  EXPECT_THAT(expect_within(0.25).aid_faults, has_dropped(Aid::kWheels));
}

TEST_F(FixPaths, WheelsAndGyroOutvoteScansThatTurn) {
  drive.has_gyro = drive.has_accelerometer = true;
  wheels.emplace();
  scans.emplace().spoil = [](double t, Pose2 step) {
    step.yaw_rad += t > 210 && t < 210.25 ? 0.3 : 0;
    return step;
  };
  EXPECT_THAT(expect_within(0.4).aid_faults, has_dropped(Aid::kScanner));
}

TEST_F(FixPaths, ScansThatSeeNothingDoNoHarm) {
  wheels.emplace();
  scans.emplace().variance = 0.01;
  scans->spoil = [](double t, Pose2 step) {
    step.x_m *= t > 200 && t < 240 ? 1.1 : 1;
    return step;
  };
  expect_within(0.3);
}

TEST_F(FixPaths, AnOdometryThatIsResetDoesNotMoveTheEstimate) {
  scans.emplace();
  wheels.emplace().spoil = [](double t, Pose2 step) {
    return std::abs(t - 220) < 0.01 ? Pose2{-30, 8, 1} : step;
  };
  expect_within(0.25);
}

double mean_error_m(const Drive& drive, FixMethod method, float process_noise = 2) {
  FixOptions options = any_bound(method);
  options.bridge.process_noise = process_noise;
  const FixRepair repair(drive, options, /*causal=*/true);
  double sum_m = 0;
  for (const Fix& fix : repair.lost) sum_m += drive.error_m(fix);
  return sum_m / static_cast<double>(repair.lost.size());
}

TEST_F(FixPaths, AGyroAloneHalvesTheKalmanFiltersError) {
  drive.has_gyro = true;
  drive.noise_m = 0.1;
  drive.duration_s = 600;
  drive.is_lost = [](double t) { return std::fmod(t, 95) > 65; };
  drive.record();
  for (Drive::Reading& reading : drive.readings) {
    if (Imu* imu = std::get_if<Imu>(&reading)) imu->gyro_radps = {0, 0, imu->gyro_radps[1]};
  }
  const double aided_m = mean_error_m(drive, FixMethod::kAuto);
  for (const float noise : {0.001F, 0.01F, 0.1F, 1.0F})
    EXPECT_LT(2 * aided_m, mean_error_m(drive, FixMethod::kKalman, noise));
}

TEST_F(FixPaths, AnImuInDegreesAndGIsConverted) {
  drive.wind();
  drive.has_gyro = drive.has_accelerometer = true;
  drive.record();
  const FixSummary plain = FixRepair(drive).summary;
  EXPECT_FALSE(plain.gyro_in_degrees || plain.accelerometer_in_g);
  const double plain_m = mean_error_m(drive, FixMethod::kAuto);
  for (Drive::Reading& reading : drive.readings) {
    Imu* imu = std::get_if<Imu>(&reading);
    if (imu == nullptr) continue;
    for (float& value : imu->gyro_radps) value *= 57.2958F;
    for (float& value : imu->accel_mps2) value /= 9.80665F;
  }
  const FixSummary converted = FixRepair(drive).summary;
  EXPECT_TRUE(converted.gyro_in_degrees && converted.accelerometer_in_g);
  EXPECT_LT(mean_error_m(drive, FixMethod::kAuto), 1.5 * plain_m);
}

TEST_F(FixPaths, AnOutageOnTheHeelsOfAnotherHasAWiderBound) {
  wheels.emplace();
  const auto last_bound_m = [&](double first_s) {
    drive.readings.clear();
    drive.is_lost = [=](double t) {
      return (t > first_s && t < first_s + 3) || (t > 200 && t < 205);
    };
    return FixRepair(log(), any_bound(), /*causal=*/true).lost.back().bound_m;
  };
  EXPECT_GT(last_bound_m(194), 1.4 * last_bound_m(150));
}

}  // namespace
}  // namespace navmend::engine
