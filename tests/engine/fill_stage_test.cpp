#include "navmend/engine/engine.hpp"

#include <gtest/gtest.h>

#include "navmend/base/error.hpp"
#include "support/room.hpp"

namespace navmend::engine {
namespace {

struct StagedScans {
  StagedScans(const std::vector<Scan>& drive, const ScanOptions& options, bool causal) {
    const auto stream = std::make_shared<Stream>(plain_stream(Kind::kScan));
    Engine engine({{{options, {}}, {}}, causal}, [this](Sample&& made) {
      if (made.stream->role == Role::kMasked) masked.push_back(*made.get<Scan>());
      if (made.stream->role == Role::kFilled) filled.push_back(*made.get<Scan>());
      if (made.stream->role == Role::kMatched) matches.push_back(*made.get<ScanMatch>());
    });
    engine.declare(stream);
    for (const Scan& scan : drive) {
      Sample sample;
      sample.stream = stream;
      sample.log_time = scan.time;
      sample.value = scan;
      engine.push(sample);
    }
    filled_before_finish = filled.size();
    matches_before_finish = matches.size();
    engine.finish();
    summary = engine.fill_stages().at("/scan")->summary();
  }

  std::vector<Scan> masked;
  std::vector<Scan> filled;
  std::vector<ScanMatch> matches;
  std::size_t filled_before_finish = 0;
  std::size_t matches_before_finish = 0;
  ScanSummary summary;
};

TEST(FillStage, KeepsMeasurementsAndDeclinesWhatItCannotStandBehind) {
  std::vector<Scan> drive = test::ring_drive(test::Room::furnished(), 60);
  for (Scan& scan : drive) scan.range_min_m = 2;
  ScanOptions options{{parse_sectors("60:100")}};
  options.fill.max_beam_error_m = 0.2;
  const StagedScans staged(drive, options, false);
  ASSERT_EQ(staged.filled.size(), drive.size());

  const BeamMask blind = mask_of(*options.blind, test::kFullTurn);
  std::size_t estimates = 0;
  for (std::size_t i = 0; i < drive.size(); ++i) {
    const Scan& filled = staged.filled[i];
    EXPECT_EQ(filled.time, drive[i].time);
    for (std::size_t beam = 0; beam < filled.size(); ++beam) {
      ASSERT_EQ(std::isnan(staged.masked[i].ranges_m[beam]), blind[beam] != 0);
      if (blind[beam] == 0) {
        ASSERT_EQ(filled.ranges_m[beam], drive[i].ranges_m[beam]);
        ASSERT_EQ(filled.bounds_m[beam], 0);
      } else if (filled.is_estimate(beam)) {
        ++estimates;
        ASSERT_LE(filled.bounds_m[beam], 0.2F);
        ASSERT_GE(filled.ranges_m[beam], 2);
      } else {
        ASSERT_TRUE(std::isnan(filled.ranges_m[beam]));
      }
    }
  }
  const ScanSummary& summary = staged.summary;
  EXPECT_GT(estimates, 100U);
  EXPECT_EQ(summary.estimated_beams, estimates);
  EXPECT_EQ(summary.blind_beams, 60U * 21);
  EXPECT_EQ(
      estimates + summary.uncertain_beams + summary.unknown_beams + summary.out_of_range_beams,
      summary.blind_beams);
  EXPECT_GT(summary.median_bound_m, 0);
  EXPECT_LT(summary.median_bound_m, 0.1);
}

TEST(MatchStage, EmitsEachStepAtOnceAlsoOffline) {
  const std::vector<Scan> drive = test::ring_drive(test::Room::furnished(), 30);
  const StagedScans staged(drive, {{parse_sectors("60:100")}}, /*causal=*/false);
  EXPECT_EQ(staged.filled_before_finish, 0U);
  ASSERT_EQ(staged.matches_before_finish, drive.size());
  for (std::size_t i = 1; i < drive.size(); ++i) {
    const ScanMatch& match = staged.matches[i];
    EXPECT_EQ(match.time, drive[i].time);
    EXPECT_FALSE(match.lost);
    EXPECT_LT(((test::ring_pose(i - 1) * match.step).inverse() * test::ring_pose(i)).distance_m(),
              0.02);
    EXPECT_LT((match.map_from_scanner.inverse() * test::ring_pose(i)).distance_m(), 0.05);
  }
}

TEST(FillStage, HoldsScansBackOnlyOfflineAndOnlyIfABeamIsBlind) {
  const std::vector<Scan> drive = test::ring_drive(test::Room::furnished(), 10);
  EXPECT_EQ(StagedScans(drive, {{parse_sectors("60:100")}}, true).filled_before_finish, 10U);
  EXPECT_EQ(StagedScans(drive, {{parse_sectors("60:100")}}, false).filled_before_finish, 0U);
  EXPECT_EQ(StagedScans(drive, {}, false).filled_before_finish, 10U);
}

TEST(FillStage, RefusesALearnerWithoutAModel) {
  ScanOptions options;
  options.fill.method = lidar::FillMethod::kLearner;
  EXPECT_THROW(StagedScans({}, options, true), UsageError);
}

}  // namespace
}  // namespace navmend::engine
