#include "navmend/lidar/detail/map_filler.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "lidar/fill/interpolating_filler.hpp"
#include "support/room.hpp"

namespace navmend::lidar {
namespace {

using test::ring_drive;
using test::Room;
using Drive = std::vector<Scan>;

const Sectors kWheels = parse_sectors("30:58,120:148,-150:-122,-60:-32");

Drive fill_with(Filler& filler, const Drive& drive, const Sectors& blind = kWheels) {
  for (const Scan& scan : drive) filler.push(with_blind_beams(scan, mask_of(blind, scan.fan())));
  filler.finish();
  Drive filled;
  while (std::optional<Scan> scan = filler.pop()) filled.push_back(std::move(*scan));
  EXPECT_EQ(filled.size(), drive.size());
  return filled;
}

Drive fill_by_map(const Drive& drive, const FillOptions& options = {}, bool causal = true,
                  const Sectors& blind = kWheels) {
  MapFiller filler(options, causal);
  return fill_with(filler, drive, blind);
}

/// Shares of the hidden returns, but for `covered`, which is of those that were `filled`.
struct Marks {
  double close = 0;   ///< Within 5 cm, whatever the bound.
  double filled = 0;  ///< With a bound of at most 0.5 m.
  double covered = 0;
};

Marks marks_of(const Drive& filled, const Drive& truth, std::size_t first,
               std::size_t end = SIZE_MAX) {
  Marks marks;
  double hidden = 0;
  for (std::size_t i = first; i < std::min(end, truth.size()); ++i) {
    for (std::size_t beam = 0; beam < truth[i].size(); ++beam) {
      const float bound_m = filled[i].bounds_m[beam];
      if (bound_m == 0 || !std::isfinite(truth[i].ranges_m[beam])) continue;
      const float error_m = std::abs(filled[i].ranges_m[beam] - truth[i].ranges_m[beam]);
      ++hidden;
      marks.close += error_m < 0.05 ? 1 : 0;
      marks.filled += bound_m <= 0.5 ? 1 : 0;
      marks.covered += bound_m <= 0.5 && error_m <= bound_m ? 1 : 0;
    }
  }
  return {marks.close / hidden, marks.filled / hidden, marks.covered / marks.filled};
}

double close_share(const Drive& drive, std::size_t first = 40) {
  return marks_of(fill_by_map(drive), drive, first).close;
}

/// Of the hidden beams that end on someone at about this range, those that are filled behind them.
double share_filled_through(const Drive& filled, const Drive& truth, std::size_t first,
                            float range_m) {
  double on_them = 0;
  double too_far = 0;
  for (std::size_t i = first; i < truth.size(); ++i) {
    for (std::size_t beam = 0; beam < truth[i].size(); ++beam) {
      if (filled[i].bounds_m[beam] == 0 || std::abs(truth[i].ranges_m[beam] - range_m) > 0.1)
        continue;
      ++on_them;
      too_far +=
          filled[i].bounds_m[beam] <= 0.5 && filled[i].ranges_m[beam] > range_m + 0.4 ? 1 : 0;
    }
  }
  EXPECT_GT(on_them, 200);
  return too_far / on_them;
}

TEST(MapFiller, RecoversWhatInterpolationCannotWithinBoundsThatHold) {
  const Drive drive = ring_drive(Room::furnished(), 200);
  InterpolatingFiller baseline;
  EXPECT_LT(marks_of(fill_with(baseline, drive), drive, 60).close, 0.6);
  const Marks marks = marks_of(fill_by_map(drive), drive, 60);
  EXPECT_GT(marks.close, 0.95);
  EXPECT_GT(marks.filled, 0.9);
  EXPECT_NEAR(marks.covered, 0.96, 0.03);
}

TEST(InterpolatingFiller, DeclinesAGapWiderThanTheViewOrAtItsEnd) {
  // Ahead is a round wall that interpolation gets right, so the trials make it look good.
  for (const BeamFan& fan : {test::kFullTurn, BeamFan{181, -kPi / 2, kPi / 180}}) {
    Drive drive = ring_drive(Room::furnished(), 100, fan);
    for (Scan& scan : drive) {
      for (std::size_t beam = 0; beam < scan.size(); ++beam) {
        if (std::abs(fan.angle_rad(beam)) < 0.1) scan.ranges_m[beam] = 1;
      }
    }
    InterpolatingFiller filler;
    EXPECT_LT(marks_of(fill_with(filler, drive, parse_sectors("5:-5")), drive, 0).filled, 0.2);
  }
}

TEST(MapFiller, NeedsNoOdometry) {
  Drive drive = ring_drive(Room::furnished(), 100);
  for (Scan& scan : drive) scan.odom_from_scanner.reset();
  EXPECT_GT(close_share(drive), 0.92);
}

TEST(MapFiller, CopesWithAnUnknownMountAndOdometryThatIsReset) {
  Drive drive = ring_drive(Room::furnished(), 100);
  for (std::size_t i = 0; i < drive.size(); ++i) {
    const Pose2 origin = i < 70 ? Pose2{} : Pose2{3, -2, 1};
    drive[i].odom_from_scanner = origin * test::ring_pose(i) * Pose2{0.3, 0.1, kPi};
  }
  EXPECT_GT(close_share(drive), 0.92);
}

TEST(MapFiller, IsNotMisledByAPartOfTheBodyThatNobodyMasked) {
  Drive drive = ring_drive(Room::furnished(), 120);
  for (Scan& scan : drive) std::fill_n(scan.ranges_m.begin() + 75, 20, 0.3F);
  EXPECT_GT(marks_of(fill_by_map(drive), drive, 60).filled, 0.8);
}

TEST(MapFiller, TakesClockwiseUpsideDownAndHalfTurnScanners) {
  EXPECT_GT(close_share(ring_drive(Room::furnished(), 80, {180, kPi, -2 * kPi / 180})), 0.92);
  EXPECT_GT(close_share(ring_drive(Room::furnished(), 80, {181, -kPi / 2, kPi / 180})), 0.85);

  Drive hanging = ring_drive(Room::furnished(), 80, {180, kPi, -2 * kPi / 180});
  for (Scan& scan : hanging) {
    scan.first_angle_rad *= -1;
    scan.angle_step_rad *= -1;
    scan.upside_down = true;
  }
  const Drive filled = fill_by_map(hanging);
  EXPECT_GT(marks_of(filled, hanging, 40).close, 0.92);
  EXPECT_LT((filled.back().map_from_scanner.value_or(Pose2{}).inverse() * test::ring_pose(79))
                .distance_m(),
            0.05);
}

TEST(MapFiller, TakesAFanThatChangesAndStampsThatDoNotAdvance) {
  Drive drive;
  for (int i = 0; i < 80; ++i) {
    const std::size_t beams = 170 + i % 17;
    drive.push_back(ring_drive(Room::furnished(), 1, {beams, i % 3 * 0.01, 2 * kPi / beams}, i)[0]);
    drive.back().time = time_from_seconds(i % 7 == 0 ? 0 : 5);
  }
  EXPECT_GT(close_share(drive), 0.92);
}

TEST(MapFiller, UndoesTheMotionDuringASweepInEitherDirection) {
  for (const double direction : {1, -1}) {
    Random random(2);
    Drive drive;
    for (int i = 0; i < 140; ++i) {
      const auto pose_at = [&](double share) {
        return test::ring_pose(i + direction * (share - 0.5));
      };
      drive.push_back(Room::furnished().scan(test::kFullTurn, pose_at, random));
    }
    EXPECT_GT(close_share(drive, 90), 0.88) << direction;
  }
}

TEST(MapFiller, OfflineKnowsTheStartFromLaterScans) {
  const Drive drive = ring_drive(Room::furnished(), 60);
  EXPECT_LT(marks_of(fill_by_map(drive), drive, 0, 1).close, 0.8);
  EXPECT_GT(marks_of(fill_by_map(drive, {}, false), drive, 0, 1).close, 0.9);
}

TEST(MapFiller, CausalResultsDoNotDependOnLaterScans) {
  const Drive drive = ring_drive(Room::furnished(), 50);
  const Drive whole = fill_by_map(drive);
  const Drive start = fill_by_map({drive.begin(), drive.begin() + 25});
  for (std::size_t i = 0; i < start.size(); ++i) {
    const std::size_t bytes = start[i].size() * sizeof(float);
    EXPECT_EQ(std::memcmp(start[i].ranges_m.data(), whole[i].ranges_m.data(), bytes), 0);
    EXPECT_EQ(std::memcmp(start[i].bounds_m.data(), whole[i].bounds_m.data(), bytes), 0);
  }
}

TEST(MapFiller, LeavesAnOpenDoorwayOpen) {
  Room room = Room::furnished();
  room.walls[0] = {-6, -4, -1, -4};
  room.walls.push_back({1, -4, 6, -4});
  const Drive drive = ring_drive(room, 240);
  const Drive filled = fill_by_map(drive);
  double open = 0;
  double walled_up = 0;
  double called_open = 0;
  for (std::size_t i = 0; i < drive.size(); ++i) {
    for (std::size_t beam = 0; beam < drive[i].size(); ++beam) {
      if (filled[i].bounds_m[beam] == 0 || std::isfinite(drive[i].ranges_m[beam])) continue;
      ++open;
      if (filled[i].bounds_m[beam] <= 0.5)
        ++(std::isinf(filled[i].ranges_m[beam]) ? called_open : walled_up);
    }
  }
  EXPECT_GT(open, 500);
  EXPECT_LT(walled_up / open, 0.02);
  EXPECT_GT(called_open / open, 0.1);
}

TEST(MapFiller, DeclinesWhatAStandingScannerNeverSaw) {
  const Drive drive(100, ring_drive(Room::furnished(), 1)[0]);
  const Drive filled = fill_by_map(drive, {}, true, parse_sectors("45:-45"));
  EXPECT_LT(marks_of(filled, drive, 0).filled, 0.15);
}

TEST(MapFiller, DeclinesTheWallBehindSomeoneWhoWalkedIntoASector) {
  Random random(1);
  Drive drive;
  constexpr int kAlone = 120;
  for (int i = 0; i < kAlone + 160; ++i) {
    Room room = Room::furnished();
    // The robot hits after a lap, and someone circles it.
    const Pose2 robot = test::ring_pose(std::min(i, kAlone));
    const Pose2 legs = robot * Pose2{0, 0, 0.08 * i} * Pose2{1, 0, 0};
    if (i > kAlone) room.add_box(legs.x_m - 0.1, legs.y_m - 0.1, legs.x_m + 0.1, legs.y_m + 0.1);
    drive.push_back(room.scan(
        test::kFullTurn, [&](double) { return robot; }, random));
  }
  const Drive filled = fill_by_map(drive);
  EXPECT_LT(share_filled_through(filled, drive, kAlone + 10, 0.9F), 0.1);
  EXPECT_GT(marks_of(filled, drive, kAlone + 10).filled, 0.5);
}

TEST(MapFiller, DeclinesTheWallBehindSomeoneSlowWhoStopsInASector) {
  for (const bool robot_drives : {false, true}) {
    for (const double stop_rad : {2.35, kInf}) {
      Random random(1);
      Drive drive = ring_drive(Room::furnished(), 120);
      for (int i = 0; i < 330; ++i) {
        // At 0.15 m/s, they come round from ahead, and keep pace if the robot drives.
        const Pose2 robot = test::ring_pose(120 + (robot_drives ? i / 3.0 : 0));
        const Pose2 body =
            robot * Pose2{0, 0, std::min(0.018 * i - 0.4, stop_rad)} * Pose2{0.8, 0, 0};
        Room room = Room::furnished();
        room.add_box(body.x_m - 0.12, body.y_m - 0.12, body.x_m + 0.12, body.y_m + 0.12);
        drive.push_back(room.scan(
            test::kFullTurn, [&](double) { return robot; }, random));
        drive.back().odom_from_scanner = robot;
      }
      for (const bool causal : {true, false}) {
        EXPECT_LT(share_filled_through(fill_by_map(drive, {}, causal), drive, 120, 0.72F), 0.03)
            << robot_drives << ' ' << stop_rad << ' ' << causal;
      }
    }
  }
}

TEST(MapFiller, BoundsHoldAfterTheRobotWasCarried) {
  for (const Sectors& blind : {kWheels, parse_sectors("90:-90")}) {
    for (const int skipped : {20, 35, 50, 75}) {
      const Drive drive = test::carried_drive(130, skipped, 40);
      EXPECT_GT(marks_of(fill_by_map(drive, {}, true, blind), drive, 130).covered, 0.9) << skipped;
    }
  }
}

TEST(MapFiller, TakesGapsThatChangeFromScanToScan) {
  const Drive drive = ring_drive(Room::furnished(), 200);
  MapFiller filler({}, true);
  Drive filled;
  for (std::size_t i = 0; i < drive.size(); ++i) {
    // A load comes after 50 scans, and a few beams see past it now here, now there.
    BeamMask blind = mask_of(parse_sectors(i < 50 ? "none" : "90:-90"), test::kFullTurn);
    std::fill_n(blind.begin() + static_cast<std::ptrdiff_t>(i % 40), i % 5, 0);
    filler.push(with_blind_beams(drive[i], blind));
    filled.push_back(filler.pop().value_or(Scan{}));
  }
  const Marks marks = marks_of(filled, drive, 50);
  EXPECT_GT(marks.filled, 0.6);
  EXPECT_GT(marks.covered, 0.95);
}

TEST(MapFiller, ForgetsABoxThatWasTakenAway) {
  Room before = Room::furnished();
  before.add_box(3.6, -2.5, 4.6, -0.5);
  Drive drive = ring_drive(before, 120);
  const Drive after = ring_drive(Room::furnished(), 180, test::kFullTurn, 120);
  drive.insert(drive.end(), after.begin(), after.end());
  EXPECT_GT(marks_of(fill_by_map(drive), drive, 220).close, 0.95);
}

TEST(MapFiller, APriorMapHelpsFromTheFirstScanAndLiveEvidenceOverridesIt) {
  const Drive drive = ring_drive(Room::furnished(), 160);
  FillOptions options;
  options.map = std::make_shared<OccupancyGrid>(Room::furnished().map());
  EXPECT_GT(marks_of(fill_by_map({drive.begin(), drive.begin() + 5}, options), drive, 0, 5).close,
            0.85);

  Room outdated = Room::furnished();
  outdated.walls.resize(12);
  outdated.add_box(3.6, -2.5, 4.6, -0.5);
  options.map = std::make_shared<OccupancyGrid>(outdated.map());
  EXPECT_GT(marks_of(fill_by_map(drive, options), drive, 80).close, 0.93);
}

TEST(MapFiller, FindsARoughInitialPoseAndIgnoresAMapOfAnotherPlace) {
  Drive drive = ring_drive(Room::furnished(), 60);
  for (Scan& scan : drive) scan.odom_from_scanner.reset();
  FillOptions options;
  options.map = std::make_shared<OccupancyGrid>(Room::furnished().map());
  options.initial_pose = test::ring_pose(0) * Pose2{0.5, -0.4, 0.4};
  MapFiller found(options, true);
  EXPECT_GT(marks_of(fill_with(found, drive), drive, 0, 5).close, 0.8);
  EXPECT_EQ(found.record().scans_in_prior_map, drive.size());

  Room elsewhere;
  elsewhere.add_box(0, -2, 4.5, 2.2);
  options.map = std::make_shared<OccupancyGrid>(elsewhere.map());
  MapFiller ignoring(options, true);
  EXPECT_GT(marks_of(fill_with(ignoring, drive), drive, 30).close, 0.9);
  EXPECT_EQ(ignoring.record().scans_in_prior_map, 0U);
}

TEST(MapFiller, PassesOnAnyScanWithAPositiveBoundOnEachEstimate) {
  constexpr float kOddRanges[] = {kNaNf, kInff, -kInff, 0, -1, 1e-30F, 1e30F, 900, 2};
  constexpr double kOddSteps[] = {0, 1e-9, -0.3, 5, kNaN, 0.035, 1e-4};
  constexpr double kOddPlaces[] = {0, 1, kNaN, 1e12};
  Random random(3);
  Drive drive = ring_drive(Room::furnished(), 150);
  for (std::size_t i = 0; i < drive.size(); i += 1 + random.below(3)) {
    Scan& scan = drive[i];
    if (random.chance(0.3)) scan.ranges_m.resize(random.below(4));
    if (random.chance(0.4)) scan.angle_step_rad = kOddSteps[random.below(7)];
    if (random.chance(0.2)) scan.first_angle_rad = kOddPlaces[random.below(4)];
    if (random.chance(0.3))
      scan.odom_from_scanner = {kOddPlaces[random.below(4)], 0, kOddPlaces[random.below(4)]};
    const double odd_share = random.chance(0.3) ? 1 : 0.2;
    for (float& range_m : scan.ranges_m) {
      if (random.chance(odd_share)) range_m = kOddRanges[random.below(9)];
    }
  }
  for (const bool causal : {true, false}) {
    MapFiller filler({}, causal);
    for (const Scan& scan : fill_with(filler, drive)) {
      for (std::size_t beam = 0; beam < scan.size(); ++beam) {
        if (scan.bounds_m[beam] == 0) continue;
        ASSERT_EQ(scan.ranges_m[beam] > 0, scan.bounds_m[beam] > 0);
        ASSERT_EQ(std::isnan(scan.ranges_m[beam]), !std::isfinite(scan.bounds_m[beam]));
      }
    }
  }
}

}  // namespace
}  // namespace navmend::lidar
