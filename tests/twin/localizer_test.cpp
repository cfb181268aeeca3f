#include <gmock/gmock.h>

#include <map>

#include "navmend/twin/detail/factory_floor.hpp"
#include "twin/worlds.hpp"

namespace navmend::twin {
namespace {

/// What a drive's /tf and /truth say, by whole seconds.
struct Localized {
  std::vector<Pose2> truth;
  std::vector<Pose2> wheels;
  std::vector<double> errors_m;
  int updates = 0;

  [[nodiscard]] double worst_m(int from_s, int to_s) const {
    return *std::max_element(errors_m.begin() + from_s, errors_m.begin() + to_s);
  }
};

double apart_m(const Pose2& a, const Pose2& b) { return (a.inverse() * b).distance_m(); }

TwinOptions with_fault(FaultKind kind, std::optional<double> duration_s = {}) {
  TwinOptions options;
  options.duration_s = 90;
  options.scanner.beams = 120;
  options.localizer.is_on = kind == FaultKind::kNone;
  options.fault = {kind, 20, duration_s, {}};
  return options;
}

Localized localize(const TwinOptions& options, const OccupancyGrid& site = factory_floor()) {
  Simulator simulator(site, options);
  Localized made;
  Pose2 map_from_odom;
  while (const std::optional<Sample> sample = simulator.next()) {
    const auto* links = sample->get<TfLinks>();
    if (links != nullptr && links->links[0].parent == "map") {
      map_from_odom = to_pose2(links->links[0].parent_from_child);
    }
    made.updates += sample->stream->name == "/amcl_pose" ? 1 : 0;
    if (sample->log_time.time_since_epoch() % std::chrono::seconds(1) != Duration{}) continue;
    if (const auto* pose = sample->get<Pose>(); sample->stream->name == "/truth") {
      made.truth.push_back({pose->x_m, pose->y_m, pose->yaw_rad});
    } else if (const auto* wheels = sample->get<Odometry>()) {
      made.wheels.push_back({wheels->x_m, wheels->y_m, wheels->yaw_rad});
      made.errors_m.push_back(apart_m(map_from_odom * made.wheels.back(), made.truth.back()));
    }
  }
  return made;
}

TEST(Localizer, FollowsTheRobotAmongPeopleAndMovedFurnitureWhileTheWheelsDrift) {
  TwinOptions options = with_fault(FaultKind::kNone);
  options.people = 5;
  options.localizer.moved_furniture = 0.5;
  const Localized made = localize(options);
  EXPECT_LT(made.worst_m(0, 90), 0.2);
  EXPECT_GT(apart_m(made.wheels.back(), made.truth.back()), 1);
  EXPECT_THAT(made.updates, ::testing::AllOf(::testing::Gt(90), ::testing::Lt(450)));
}

TEST(Localizer, ChangesNeitherTheDriveNorTheWheels) {
  TwinOptions options = with_fault(FaultKind::kNone);
  const Localized with = localize(options);
  options.localizer.is_on = false;
  const Localized without = localize(options);
  EXPECT_EQ(without.updates, 0);
  EXPECT_EQ(with.wheels.back().x_m, without.wheels.back().x_m);
}

TEST(Localizer, IsWrongWhileItsFaultLastsAndRightBeforeAndAfter) {
  for (const auto& [kind, least_m] : std::map<FaultKind, double>{
           {FaultKind::kStall, 0.5}, {FaultKind::kCreep, 0.85}, {FaultKind::kCarried, 4}}) {
    const Localized made = localize(with_fault(kind, 50));
    EXPECT_LT(made.worst_m(0, 20), 0.15);
    EXPECT_GT(made.worst_m(20, 70), least_m);
    EXPECT_LT(made.worst_m(71, 90), 0.15);
  }
  const Localized made = localize(with_fault(FaultKind::kWrongStart, 10));
  EXPECT_NEAR(made.errors_m[1], 5, 0.5);
  EXPECT_LT(made.worst_m(11, 90), 0.15);
}

TEST(Localizer, TheWheelsMissThatTheRobotIsCarried) {
  const Localized made = localize(with_fault(FaultKind::kCarried));
  EXPECT_NEAR(apart_m(made.truth[19], made.truth[20]), 5, 0.9);
  EXPECT_LT(apart_m(made.wheels[19], made.wheels[20]), 0.9);
}

TEST(Localizer, PutsRightWhatSlippingWheelsCountTooMuch) {
  const Localized made = localize(with_fault(FaultKind::kSlip));
  EXPECT_NEAR(apart_m(made.wheels[20], made.wheels[22]) - apart_m(made.truth[20], made.truth[22]),
              1, 0.15);
  EXPECT_LT(made.worst_m(25, 90), 0.15);
}

TEST(Localizer, ItsMapLacksAShareOfTheFloorAndMisplacesOnlyFurniture) {
  const OccupancyGrid site = corridors();
  const auto count = [](const OccupancyGrid& map, Cell cell) {
    return static_cast<double>(std::count(map.cells.begin(), map.cells.end(), cell));
  };
  TwinOptions options;
  const OccupancyGrid whole = Simulator::localizer_map(site, options);
  EXPECT_EQ(count(whole, Cell::kFree), count(site, Cell::kFree));
  options.localizer.unmapped = 0.2;
  EXPECT_NEAR(
      count(Simulator::localizer_map(site, options), Cell::kFree) / count(site, Cell::kFree), 0.8,
      0.005);

  options.localizer = {true, 1, 0};
  const OccupancyGrid moved = Simulator::localizer_map(site, options);
  std::array<int, 2> changed{};  // In the rooms, and between them.
  for (std::size_t i = 0; i < site.cells.size(); ++i) {
    const double x_m = static_cast<double>(i % site.width) * site.cell_m;
    changed[x_m > 9 && x_m < 47 ? 1 : 0] += moved.cells[i] != whole.cells[i] ? 1 : 0;
  }
  EXPECT_THAT(changed, ::testing::ElementsAre(::testing::Gt(1000), 0));
}

}  // namespace
}  // namespace navmend::twin
