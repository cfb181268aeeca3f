#include <gtest/gtest.h>

#include <Eigen/Eigenvalues>

#include "gnss/replay.hpp"

namespace navmend::gnss {
namespace {

double mean_error_m(const Drive& drive, const BridgeOptions& options = unlimited()) {
  const std::vector<Fix> lost = Replay(drive, options).lost;
  double sum_m = 0;
  for (const Fix& fix : lost) sum_m += drive.error_m(fix);
  return sum_m / static_cast<double>(lost.size());
}

double best_kalman_error_m(const Drive& drive) {
  BridgeOptions options = unlimited(FixMethod::kKalman);
  double least_m = kInf;
  for (const float noise : {1e-4F, 1e-3F, 1e-2F, 0.1F, 1.0F, 10.0F, 100.0F}) {
    options.process_noise = noise;
    least_m = std::min(least_m, mean_error_m(drive, options));
  }
  return least_m;
}

FixStep step_of(int second, Vec2 move_m, float alt_m) {
  return {Drive::time_at(second), second > 0 ? 1.0F : 0.0F, move_m, kNoVec2, alt_m};
}

TEST(Unit, AgreesWithSineAndCosine) {
  for (int i = -700; i <= 700; ++i) {
    const float angle_rad = static_cast<float>(i) / 100;
    EXPECT_NEAR(unit(angle_rad).x, std::cos(angle_rad), 1e-6);
    EXPECT_NEAR(unit(angle_rad).y, std::sin(angle_rad), 1e-6);
  }
}

TEST(WindowPca, GivesTheWindowsMeanAndItsExplainedVariance) {
  Eigen::Matrix<double, 30, 3> path;
  for (int i = 0; i < 30; ++i)
    path.row(i) << 2 * i + 9 * std::sin(i), i - 7 * std::cos(i), 100 + i % 5;
  const Eigen::Matrix<double, 19, 3> known = path.bottomRows<19>();
  const Eigen::Matrix<double, 19, 3> centred = known.rowwise() - known.colwise().mean();
  const Eigen::Vector3d variances = Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>()
                                        .computeDirect(centred.transpose() * centred)
                                        .eigenvalues();

  for (const int components : {1, 2, 3}) {
    WindowPca pca(20, components);
    for (int i = 0; i < 30; ++i) {
      const Eigen::RowVector3f move_m = (path.row(i) - path.row(std::max(i - 1, 0))).cast<float>();
      pca.add(step_of(i, {move_m.x(), move_m.y()}, static_cast<float>(path(i, 2))));
    }
    const WindowPca::Recovery found = pca.recover();
    EXPECT_NEAR(found.line.offset_m.x, known.col(0).mean() - path(29, 0), 0.005);
    EXPECT_NEAR(found.line.offset_m.y, known.col(1).mean() - path(29, 1), 0.005);
    EXPECT_NEAR(found.line.alt_m, known.col(2).mean(), 0.005);
    EXPECT_NEAR(found.explained_variance, variances.tail(components).sum() / variances.sum(), 1e-4);
  }
}

TEST(Kalman, AgreesWithTheMatrixEquations) {
  const Eigen::Matrix2d a{{1, 1}, {0, 1}};
  const Eigen::Matrix2d q = 0.5 * Eigen::Matrix2d{{1.0 / 3, 0.5}, {0.5, 1}};
  Eigen::Matrix2d p{{4, 0}, {0, 400}};
  Eigen::Vector2d x{0, 0};
  Kalman kalman(0.5F, 4);
  kalman.add(step_of(0, {}, 0));
  float z = 0;
  for (int i = 1; i < 20; ++i) {
    const auto move_m = static_cast<float>(3 + 2 * std::sin(i * i));
    z += move_m;
    kalman.add(step_of(i, {move_m, 0}, z));
    p = a * p * a.transpose() + q;
    const Eigen::Vector2d gain = p.col(0) / (p(0, 0) + 4);
    x = a * x + gain * (z - (a * x)[0]);
    p -= (gain * p.row(0)).eval();
  }
  EXPECT_NEAR(z + kalman.line().offset_m.x, x[0], 1e-4);
  EXPECT_NEAR(kalman.line().velocity_mps.x, x[1], 1e-4);
  EXPECT_NEAR(kalman.line().alt_m, x[0], 1e-4);
  EXPECT_NEAR(kalman.line().climb_mps, x[1], 1e-4);
}

TEST(Baselines, HoldTheLastFixOrTheLastStep) {
  Drive drive;
  drive.noise_m = 0;
  drive.lose(100, 103);
  drive.record();
  EXPECT_NEAR(mean_error_m(drive, unlimited(FixMethod::kHold)), 20, 0.01);
  EXPECT_NEAR(mean_error_m(drive, unlimited(FixMethod::kLinear)), 0, 0.01);
  EXPECT_NEAR(mean_error_m(drive, unlimited(FixMethod::kPca)), 110, 0.02);
}

TEST(Baselines, IgnoreWhatTheReceiverSaysOfItsError) {
  Drive drive;
  drive.wind();
  drive.lose(100, 101);
  Drive worsening = drive.record();
  for (const int t : {97, 98, 99}) worsening.fix_at(t).hdop = 9;
  for (const FixMethod method : {FixMethod::kLinear, FixMethod::kPca, FixMethod::kKalman}) {
    EXPECT_EQ(mean_error_m(worsening, unlimited(method)), mean_error_m(drive, unlimited(method)));
  }
}

TEST(Methods, RivalOrBeatATunedKalmanFilterOnACarAndASlowRobot) {
  Drive car;
  car.wind();
  Drive robot;
  robot.speed_mps = [](double) { return 0.4; };
  robot.turn_radps = [](double t) { return 0.02 * std::sin(t / 30); };
  robot.noise_m = 0.5;
  robot.has_doppler = false;
  for (Drive* drive : {&car, &robot}) {
    drive->duration_s = 1500;
    drive->tick_s = 0.25;
    drive->is_lost = [](double t) { return t > 100 && std::fmod(t, 41) < 4; };
    const double kalman_m = best_kalman_error_m(drive->record());
    EXPECT_LT(mean_error_m(*drive), (drive == &car ? 0.5 : 1.1) * kalman_m);
    EXPECT_LT(mean_error_m(*drive, unlimited(FixMethod::kIpca)), 1.3 * kalman_m);
  }
}

class DeadReckoning : public testing::Test {
 protected:
  void SetUp() override {
    drive.wind();
    drive.duration_s = 240;
    drive.lose(200, 230);
  }

  double worst_error_m() { return drive.worst_error_m(Replay(drive.record()).lost); }

  Drive drive;
};

TEST_F(DeadReckoning, IsNeededOnThisDrive) { EXPECT_GT(worst_error_m(), 50); }

TEST_F(DeadReckoning, LearnsAnImusMountingAndLargeBiases) {
  drive.has_gyro = drive.has_accelerometer = true;
  drive.gyro_bias_radps = 0.3;
  EXPECT_LT(worst_error_m(), 15);
}

TEST_F(DeadReckoning, LearnsTheWheelsScale) {
  drive.has_wheels = true;
  EXPECT_LT(worst_error_m(), 3);
}

TEST_F(DeadReckoning, SteersByACompassWithAHardIronOffset) {
  drive.speed_mps = [](double) { return 10; };
  drive.has_compass = true;
  EXPECT_LT(worst_error_m(), 10);
}

TEST_F(DeadReckoning, LearnsTheSensorsClock) {
  for (const double offset_s : {-0.7, 0.3, 18.0, -Drive::kStartS}) {
    Drive shifted = drive;
    shifted.has_gyro = shifted.has_accelerometer = shifted.has_wheels = true;
    shifted.sensor_clock_s = offset_s;
    EXPECT_LT(shifted.worst_error_m(Replay(shifted.record()).lost), 8) << offset_s;
  }
}

TEST_F(DeadReckoning, FollowsTheWheelsInReverse) {
  drive.speed_mps = [](double t) { return std::sin(t / 6) + 0.3; };
  drive.has_wheels = true;
  drive.has_doppler = false;
  drive.noise_m = 0.02;
  EXPECT_LT(worst_error_m(), 1);
}

TEST_F(DeadReckoning, StopsWhenTheRobotStops) {
  const auto winding = drive.speed_mps;
  const auto moving = [](double t) { return std::clamp((212 - t) / 6, 0.0, 1.0); };
  drive.speed_mps = [=](double t) { return winding(t) * moving(t); };
  drive.turn_radps = [=, turn = drive.turn_radps](double t) { return turn(t) * moving(t); };
  for (const bool by_wheels : {true, false}) {
    Drive stopping = drive;
    stopping.has_wheels = by_wheels;
    stopping.has_gyro = stopping.has_accelerometer = !by_wheels;
    const std::vector<Fix> lost = Replay(stopping.record()).lost;
    EXPECT_LT(Drive::apart_m(lost.at(14), lost.back()), 0.001);
    EXPECT_EQ(lost.back().speed_mps, 0);
    EXPECT_LT(stopping.worst_error_m(lost), 6);
  }
}

TEST_F(DeadReckoning, TakesTheWiderBoundWhenASensorFallsSilent) {
  drive.has_wheels = true;
  const float aided_m = Replay(drive.record()).lost.back().bound_m;
  const auto is_late = [](const Drive::Reading& reading) {
    return reading.index() == 2 && Drive::seconds_at(std::get<Odometry>(reading).time) > 205;
  };
  drive.readings.erase(std::remove_if(drive.readings.begin(), drive.readings.end(), is_late),
                       drive.readings.end());
  const Fix last = Replay(drive).lost.back();
  EXPECT_GT(last.bound_m, 10 * aided_m);
  EXPECT_GT(last.bound_m, drive.error_m(last));
}

TEST_F(DeadReckoning, IsNoWorseWithBrokenSensors) {
  drive.duration_s = 900;
  drive.tick_s = 0.1;
  drive.is_lost = [](double t) { return t > 100 && std::fmod(t, 47) < 8; };
  const double plain_m = mean_error_m(Drive(drive).record());

  Drive stuck = drive;
  stuck.has_wheels = true;
  stuck.wheel_scale = 0;
  EXPECT_LT(mean_error_m(stuck.record()), 1.05 * plain_m);

  drive.has_gyro = drive.has_accelerometer = true;
  for (Drive::Reading& reading : drive.record().readings) {
    if (Imu* imu = std::get_if<Imu>(&reading)) {  // Of some other vehicle.
      const auto t = static_cast<float>(Drive::seconds_at(imu->time));
      imu->gyro_radps = {0, 0, 0.4F * std::sin(t / 3.7F)};
      imu->accel_mps2 = {2 * std::sin(t / 4.3F), 0, 9.8F};
    }
  }
  EXPECT_LT(mean_error_m(drive), 1.05 * plain_m);
}

}  // namespace
}  // namespace navmend::gnss
