#include "navmend/lidar/detail/body_finder.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "navmend/twin/detail/factory_floor.hpp"
#include "twin/worlds.hpp"

namespace navmend::twin {
namespace {

/// Each case runs with every kind of body, with odometry and without.
class BlindSectorsTest : public testing::TestWithParam<std::tuple<Occluders, bool>> {
 protected:
  BlindSectorsTest() {
    options.scanner.occluders = std::get<Occluders>(GetParam());
    options.scanner.beams = 360;
    options.scanner.rate_hz = 4;
    options.scanner.max_range_m = 12;
    options.start = Pose2{-25, 0, 0};
  }

  void drive(const OccupancyGrid& map, Commands commands = {}) {
    Simulator simulator(map, options, std::move(commands));
    std::optional<lidar::BodyFinder> finder;
    BeamFan fan;
    Pose2 wheels;
    for (Sample& sample : test::record(simulator)) {
      if (const auto* read = sample.get<Odometry>()) wheels = {read->x_m, read->y_m, read->yaw_rad};
      Scan* scan = sample.get<Scan>();
      if (scan == nullptr) continue;
      if (has_odometry) scan->odom_from_scanner = wheels;
      fan = scan->fan();
      if (!finder) finder.emplace(fan, /*upside_down=*/false);
      finder->add(*scan);
    }
    const lidar::FoundBody all = finder->found();
    found = {mask_of(all.blind, fan), mask_of(all.doubtful, fan)};
    body = mask_of(simulator.blind(), fan);
    // A load may be a part of the body that showed only for a while.
    for (const Load& load : all.loads) {
      const BeamMask beams = mask_of({load.sector}, fan);
      EXPECT_TRUE(std::equal(beams.begin(), beams.end(), body.begin(), std::less_equal<>()))
          << "the scene is taken for a load at " << to_string(Sectors{load.sector});
    }
  }

  void expect_only_the_body_masked() {
    for (std::size_t beam = 0; beam < body.size(); ++beam) {
      ASSERT_LE(found.blind[beam], body[beam]) << "beam " << beam << " is clear, but masked";
      ASSERT_GE(found.blind[beam] + found.doubtful[beam], body[beam]) << "beam " << beam;
    }
  }

  /// Crates of a metre, every few metres, at changing distances from the x axis.
  static bool is_crate(double x, double beside_m) {
    const double nearest_m = 0.8 + std::fmod(std::floor(x / 3 + 50) * 1.37, 4);
    return std::fmod(x + 150, 3) < 1 && beside_m > nearest_m && beside_m < nearest_m + 1;
  }

  TwinOptions options;
  bool has_odometry = std::get<bool>(GetParam());
  struct {
    BeamMask blind;
    BeamMask doubtful;
  } found;
  BeamMask body;
};

TEST_P(BlindSectorsTest, FindsExactlyTheBodyOnATourAmongPeople) {
  options.start.reset();
  options.duration_s = 50;
  options.people = 4;
  drive(factory_floor());
  EXPECT_EQ(found.blind, body);
  EXPECT_EQ(std::count(found.doubtful.begin(), found.doubtful.end(), 1), 0);
}

TEST_P(BlindSectorsTest, NeverMasksAFollowedWall) {
  drive(test::world(80, 14, [](double x, double y) { return y > 0.5 || is_crate(x, -y); }),
        test::steadily(1, 0, 50));
  expect_only_the_body_masked();
  EXPECT_EQ(found.doubtful[180 + 75], 1);
}

TEST_P(BlindSectorsTest, NeverMasksAWallThatIsFollowedWithAWobble) {
  for (const double wall_m : {0.3, 0.5, 0.9}) {
    for (const double wobble_rad : {0.04, 0.08, 0.2}) {
      SCOPED_TRACE(testing::Message() << wall_m << " m, " << wobble_rad << " rad");
      std::vector<VelocityCommand> commands;
      for (int tick = 0; tick <= 500; ++tick) {
        const double time_s = tick * 0.05;
        commands.push_back(
            {time_from_seconds(time_s), 0.7, wobble_rad * 5 * std::cos(5 * (time_s + 0.025))});
      }
      drive(test::world(60, 14, [=](double x, double y) { return y > wall_m || is_crate(x, -y); }),
            test::told(commands));
      expect_only_the_body_masked();
    }
  }
}

TEST_P(BlindSectorsTest, NeverMasksAWallThatIsFollowedRoundABend) {
  options.start = Pose2{0, -5.4, 0};
  drive(test::world(14, 14,
                    [](double x, double y) {
                      const double radius_m = std::hypot(x, y);
                      return radius_m > 6 || (radius_m < 4.5 && is_crate(x, y + 4.5));
                    }),
        test::steadily(1, 1 / 5.4, 50));
  expect_only_the_body_masked();
}

TEST_P(BlindSectorsTest, NeverMasksACorridorsWallsOrItsOpenEnd) {
  drive(test::world(80, 4, [](double, double y) { return std::abs(y) > 0.7; }),
        test::steadily(1, 0, 50));
  expect_only_the_body_masked();
  EXPECT_EQ(found.doubtful[180], 1);
}

TEST_P(BlindSectorsTest, NeverMasksTheOpenEndOfAnAisle) {
  drive(test::world(80, 14, [](double x, double y) { return is_crate(x, std::abs(y) + 0.3); }),
        test::steadily(1, 0, 50));
  expect_only_the_body_masked();
}

TEST_P(BlindSectorsTest, NeverMasksAnOpenField) {
  options.start = Pose2{};
  drive(test::world(30, 30, [](double, double) { return false; }), test::steadily(1, 0.3, 50));
  expect_only_the_body_masked();
  EXPECT_EQ(std::count(found.blind.begin(), found.blind.end(), 1), 0);
}

TEST_P(BlindSectorsTest, NeverMasksTheOpenSideOfAField) {
  drive(test::world(80, 14, [](double x, double y) { return is_crate(x, y); }),
        test::steadily(1, 0, 50));
  expect_only_the_body_masked();
}

TEST_P(BlindSectorsTest, NeverMasksTheOpenSideWhileCirclingAStack) {
  options.start = Pose2{0, -4, 0};
  drive(test::world(30, 30,
                    [](double x, double y) { return std::abs(x) < 2.5 && std::abs(y) < 0.6; }),
        test::steadily(1, 0.25, 50));
  expect_only_the_body_masked();
}

TEST_P(BlindSectorsTest, MasksNothingWhileTheRobotStandsInACrowd) {
  options.start = Pose2{};
  options.people = 12;
  drive(test::world(12, 12,
                    [](double x, double y) {
                      return std::max(std::abs(x), std::abs(y)) > 5 || std::hypot(x - 0.8, y) < 0.2;
                    }),
        test::steadily(0, 0, 50));
  EXPECT_EQ(std::count(found.blind.begin(), found.blind.end(), 1), 0);
  EXPECT_EQ(found.doubtful[180], 1);
}

TEST_P(BlindSectorsTest, NeverMasksAPoleThatOdometryShowsToBeCircled) {
  has_odometry = true;  // Scans alone cannot tell it from a mast.
  options.start = Pose2{0, -1.2, 0};
  drive(test::world(14, 10,
                    [](double x, double y) {
                      return std::abs(x - 1) > 5 || std::abs(y) > 3.5 || std::hypot(x, y) < 0.3;
                    }),
        test::steadily(0.6, 0.5, 40));
  expect_only_the_body_masked();
}

INSTANTIATE_TEST_SUITE_P(Twin, BlindSectorsTest,
                         testing::Combine(testing::Values(Occluders::kEcho, Occluders::kSilent,
                                                          Occluders::kNone),
                                          testing::Bool()));

}  // namespace
}  // namespace navmend::twin
