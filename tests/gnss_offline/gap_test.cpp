#include "navmend/gnss/detail/offline/gap.hpp"

#include <gtest/gtest.h>

#include "support/gnss_drive.hpp"

namespace navmend::gnss {
namespace {

FixTrack track_of(const test::Drive& drive) {
  FixTrack track;
  for (const Fix& fix : drive.truth) {
    FixEpoch epoch;
    epoch.receipt.fix = fix;
    epoch.receipt.status = FixStatus::kTrusted;
    track.emplace_back(epoch);
  }
  return track;
}

TEST(Gap, FollowsABendWithOrWithoutTheReceiversVelocity) {
  test::Drive drive;
  drive.duration_s = 40;
  drive.turn_radps = [](double) { return 0.05; };
  FixTrack track = track_of(drive.record());
  for (const float speed_mps : {10.0F, kNaNf}) {
    track[15].fix.speed_mps = speed_mps;
    const Gap gap(track, 15, 25, 1);
    EXPECT_EQ(gap.inputs().doppler[0], std::isfinite(speed_mps));
    EXPECT_TRUE(gap.inputs().doppler[1]);
    const Vec2 true_m = gap.plane().offset_m(gap.plane().locate(track[20].fix));
    const Gap::Candidates made = gap.at(track[20].fix.time);
    EXPECT_GT((made.chord_m - true_m).norm(), 6);
    EXPECT_LT((made.base_m - true_m).norm(), 1);
  }
}

}  // namespace
}  // namespace navmend::gnss
