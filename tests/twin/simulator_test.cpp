#include "navmend/twin/simulator.hpp"

#include "navmend/twin/detail/factory_floor.hpp"
#include "support/scratch.hpp"
#include "twin/worlds.hpp"

namespace navmend::twin {
namespace {

using test::values;

const OccupancyGrid& square_room() {
  static const OccupancyGrid map = test::world(
      12, 12, [](double x, double y) { return std::max(std::abs(x), std::abs(y)) > 5; });
  return map;
}

TwinOptions small_twin(std::optional<double> duration_s) {
  TwinOptions options;
  options.duration_s = duration_s;
  options.scanner.beams = 72;
  return options;
}

std::vector<Sample> run(const OccupancyGrid& map, const TwinOptions& options,
                        Commands commands = {}) {
  Simulator simulator(map, options, std::move(commands));
  return test::record(simulator);
}

TEST(Simulator, RecordsEachSensorAtItsRateInOrder) {
  TwinOptions options = small_twin(10);
  options.scanner.rate_hz = 7;
  const std::vector<Sample> log = run(square_room(), options);
  EXPECT_EQ(values<Scan>(log).size(), 70U);
  EXPECT_EQ(values<Fix>(log).size(), 50U);
  EXPECT_EQ(values<Pose>(log).size(), values<Odometry>(log).size());
  EXPECT_TRUE(std::is_sorted(log.begin(), log.end(), [](const Sample& a, const Sample& b) {
    return a.log_time < b.log_time;
  }));
}

TEST(Simulator, MeasuresWallsFromWhereTheScannerIsAtEachBeam) {
  TwinOptions options = small_twin(1);
  options.start = Pose2{};
  options.scanner.noise_m = 0;
  const Scan scan = values<Scan>(run(square_room(), options, test::steadily(1, 0, 1)))[0];
  EXPECT_NEAR(scan.ranges_m[0], 5.05, 1e-3);   // Backwards, at the turn's start.
  EXPECT_NEAR(scan.ranges_m[36], 4.90, 1e-3);  // Ahead, half a turn and 5 cm later.
}

TEST(Simulator, OccludersChangeOnlyTheBlindBeams) {
  TwinOptions options = small_twin(3);
  const Sectors blind = Simulator(square_room(), options).blind();
  const Scan echoing = values<Scan>(run(square_room(), options)).back();
  options.scanner.occluders = Occluders::kSilent;
  const Scan silent = values<Scan>(run(square_room(), options)).back();
  options.scanner.occluders = Occluders::kNone;
  const Scan clear = values<Scan>(run(square_room(), options)).back();

  EXPECT_EQ(blind.size(), 6U);
  const BeamMask mask = mask_of(blind, clear.fan());
  for (std::size_t beam = 0; beam < clear.size(); ++beam) {
    EXPECT_EQ(echoing.ranges_m[beam] == clear.ranges_m[beam], mask[beam] == 0);
    EXPECT_EQ(echoing.ranges_m[beam] < 0.4, mask[beam] == 1);
    EXPECT_EQ(silent.ranges_m[beam], mask[beam] == 1 ? kInff : clear.ranges_m[beam]);
  }
}

TEST(Simulator, ToursWithoutTouchingAnythingWhileOdometryDriftsAndFixesStop) {
  TwinOptions options = small_twin(300);
  options.scanner.rate_hz = 0.5;
  Simulator simulator(factory_floor(), options);
  const std::vector<Sample> log = test::record(simulator);
  EXPECT_EQ(simulator.time_blocked(), Duration{});
  EXPECT_GT(simulator.distance_m(), 120);

  const auto drift_m = [truth = values<Pose>(log), wheels = values<Odometry>(log)](std::size_t i) {
    return std::hypot(truth[i].x_m - wheels[i].x_m, truth[i].y_m - wheels[i].y_m);
  };
  EXPECT_EQ(drift_m(0), 0);
  EXPECT_GT(drift_m(5900), 0.5);
  EXPECT_NEAR(values<Fix>(log).size(), 1500 * 45 / 55.0, 150);
}

TEST(Simulator, ReplayingATourRepeatsItAndAnotherSeedDoesNot) {
  TwinOptions options = small_twin(20);
  const std::vector<Sample> tour = run(square_room(), options);
  options.duration_s.reset();
  const std::vector<Sample> replay =
      run(square_room(), options, test::told(values<VelocityCommand>(tour)));
  EXPECT_EQ(values<Scan>(replay)[199].ranges_m, values<Scan>(tour)[199].ranges_m);
  EXPECT_LE(values<Scan>(replay).size(), 201U);
  options.seed = 2;
  EXPECT_NE(values<Pose>(run(square_room(), options))[399].x_m, values<Pose>(tour)[399].x_m);
}

TEST(Simulator, StopsAtAWall) {
  TwinOptions options = small_twin({});
  options.start = Pose2{};
  Simulator simulator(square_room(), options, test::steadily(1, 0, 10));
  EXPECT_NEAR(values<Pose>(test::record(simulator)).back().x_m, 4.75, 0.11);
  EXPECT_NEAR(to_seconds(simulator.time_blocked()), 5.25, 0.15);
}

TEST(Simulator, PeopleShortenSomeBeamsAndLengthenNone) {
  TwinOptions options = small_twin(10);
  const std::vector<Scan> empty = values<Scan>(run(square_room(), options));
  options.people = 5;
  const std::vector<Scan> busy = values<Scan>(run(square_room(), options));
  int shorter = 0;
  for (std::size_t i = 0; i < empty.size(); ++i) {
    for (std::size_t beam = 0; beam < empty[i].size(); ++beam) {
      EXPECT_LE(busy[i].ranges_m[beam], empty[i].ranges_m[beam]);
      shorter += busy[i].ranges_m[beam] < empty[i].ranges_m[beam] ? 1 : 0;
    }
  }
  EXPECT_GT(shorter, 50);
}

TEST(Simulator, RefusesAMapWithNoFloorAndAStartInAWall) {
  EXPECT_THROW(Simulator(test::world(3, 3, [](double, double) { return true; }), {}), Error);
  TwinOptions options;
  options.start = Pose2{5.5, 0, 0};
  EXPECT_THROW(Simulator(square_room(), options), Error);
}

}  // namespace
}  // namespace navmend::twin
