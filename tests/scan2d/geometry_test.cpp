#include <gtest/gtest.h>

#include "navmend/data/sector.hpp"
#include "navmend/scan2d/detail/gaps.hpp"
#include "navmend/scan2d/detail/grid_caster.hpp"
#include "support/room.hpp"

namespace navmend::scan2d {
namespace {

using test::room_scan;

TEST(Gaps, OneAcrossTheSeamOfAFullTurnIsOneGap) {
  Scan scan = room_scan({2, 0, 0});
  for (const auto is_blind : mask_of(parse_sectors("170:-170,0:10"), test::kFullTurn)) {
    scan.bounds_m.push_back(is_blind != 0 ? kNaNf : 0);
  }
  const std::vector<Gap> gaps = blind_gaps(scan);
  ASSERT_EQ(gaps.size(), 2U);
  EXPECT_EQ(gaps[1].first, 175U);
  EXPECT_EQ(gaps[1].count, 11U);
  EXPECT_EQ(gaps[1].beam(10, scan.size()), 5U);

  Random random(1);
  for (int i = 0; i < 200; ++i) {
    const Gap trial = trial_gap(scan, gaps, random);
    ASSERT_TRUE(trial.count == 6 || trial.count == 11);
    for (std::size_t offset = 0; offset < trial.count; ++offset) {
      ASSERT_EQ(scan.bounds_m[trial.beam(offset, scan.size())], 0);
    }
  }
}

TEST(Gaps, AChordFollowsAStraightWall) {
  const Scan scan = room_scan({3, 0, 0});
  const Chord chord(scan, {80, 20});
  for (std::size_t offset = 0; offset < 20; ++offset) {
    EXPECT_NEAR(chord.range_m(offset), 3 / std::cos(scan.fan().angle_rad(80 + offset)), 0.015);
  }
}

TEST(GridCaster, AgreesWithTheWallsThatTheGridWasDrawnFrom) {
  const test::Room room = test::Room::furnished();
  const GridCaster caster(room.map());
  for (const double angle_rad : {0.0, 0.3, 1.5, -1.4, 3.1}) {
    const GridCaster::Hit hit = caster.cast(2, 0, std::cos(angle_rad), std::sin(angle_rad), 20);
    EXPECT_EQ(hit.cell, Cell::kOccupied);
    EXPECT_NEAR(hit.range_m, room.range_m({2, 0, angle_rad}) - 0.025, 0.005);
  }
  EXPECT_EQ(caster.cast(2, 0, 1, 0, 3).range_m, kInff);
  EXPECT_EQ(caster.cast(7, 0, 1, 0, 20).cell, Cell::kUnknown);
}

}  // namespace
}  // namespace navmend::scan2d
