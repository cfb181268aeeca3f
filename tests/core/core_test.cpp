#include <gtest/gtest.h>

#include <random>

#include "navmend/core/detail/calibrator.hpp"
#include "navmend/core/detail/local_frame.hpp"
#include "navmend/core/pose2.hpp"
#include "navmend/core/time.hpp"

namespace navmend {
namespace {

TEST(Time, KeepsMicrosecondsOfUnixTime) {
  EXPECT_NEAR(to_ns(time_from_seconds(1700000000.000001)) - 1700000000'000000000, 1000, 120);
  EXPECT_EQ(from_seconds(-0.1).count(), -100'000'000);
}

TEST(Time, AnInfiniteLimitCanBeAddedToToday) {
  const Time today = time_from_seconds(1.8e9);
  EXPECT_GT(today + from_seconds(kInf), today);
}

TEST(Pose2, ComposesWithItsInverseToNothing) {
  const Pose2 pose{3, -2, 2.5};
  EXPECT_NEAR((pose * pose.inverse()).distance_m(), 0, 1e-12);
  EXPECT_NEAR((Pose2{1, 0, kPi / 2} * Pose2{2, 0, 0}).y_m, 2, 1e-12);
}

TEST(Pose2, InterpolatesTheShortWayRound) {
  EXPECT_NEAR(std::abs(interpolate({0, 0, 3}, {0, 0, -3}, 0.5).yaw_rad), kPi, 1e-12);
}

TEST(LocalFrame, HasTheLengthOfADegreeOnTheEllipsoid) {
  const EastNorth step = LocalFrame({45, 10}).to_local({45.0001, 10.0001});
  EXPECT_NEAR(step.north_m, 11.1132, 1e-4);
  EXPECT_NEAR(step.east_m, 7.8847, 1e-4);
}

TEST(LocalFrame, RoundTripsAcrossTheDateLineAndThePole) {
  for (const LatLon anchor : {LatLon{-17, 179.999}, LatLon{89.9999, 20}, LatLon{-90, 0}}) {
    const LocalFrame frame(anchor);
    for (const EastNorth offset : {EastNorth{500, 300}, EastNorth{-6e5, 7e5}}) {
      const LatLon place = frame.to_global(offset);
      EXPECT_LE(std::abs(place.lon_deg), 180);
      EXPECT_NEAR(frame.to_local(place).east_m, offset.east_m, 1e-3);
      EXPECT_NEAR(frame.to_local(place).north_m, offset.north_m, 1e-3);
    }
  }
}

TEST(Calibrator, UsesItsPriorUntilItHasSeenEnough) {
  Calibrator calibrator(3);
  for (int i = 0; i < 10; ++i) calibrator.observe(0.1F);
  EXPECT_FLOAT_EQ(calibrator.bound(2), 6);
  calibrator.observe(10);
  EXPECT_GE(calibrator.bound(), 10);
}

TEST(Calibrator, Covers95PercentAndFollowsAChange) {
  std::mt19937 random(1);
  std::normal_distribution<float> noise;
  Calibrator calibrator(1, 300);
  for (const float deviation : {0.05F, 2.0F, 0.3F}) {
    for (int i = 0; i < 4000; ++i) calibrator.observe(2 * deviation * noise(random), 2);
    int covered = 0;
    for (int i = 0; i < 10000; ++i) {
      const float error = 2 * deviation * noise(random);
      covered += std::abs(error) <= calibrator.bound(2) ? 1 : 0;
      calibrator.observe(error, 2);
    }
    EXPECT_NEAR(covered, 9500, 100);
  }
}

}  // namespace
}  // namespace navmend
