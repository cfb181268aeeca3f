#include <gtest/gtest.h>

#include "navmend/eval/detail/fix_gaps.hpp"
#include "navmend/eval/detail/fix_paper.hpp"
#include "support/gnss_samples.hpp"

namespace navmend::eval {
namespace {

test::Drive exact_straight_drive() {
  test::Drive drive;
  drive.noise_m = 0;
  drive.duration_s = 200;
  return drive.record();
}

TEST(FixGapTrials, ScoreEachMethodOnTheFixesThatWereCut) {
  std::vector<Sample> samples = test::samples_of(exact_straight_drive());
  samples[5].get<Fix>()->time += std::chrono::seconds(150);  // A stray stamp changes nothing.
  Census census;
  for (const Sample& sample : samples) census.add(sample);
  FixGapTrials trials(census.streams()[0], false, {0.5, 5, 500}, {});
  for (const Sample& sample : samples) trials.preview(sample);
  trials.end_preview();
  for (const Sample& sample : samples) trials.push(sample);
  const std::vector<GapScores> lengths = trials.finish();

  ASSERT_EQ(lengths.size(), 1U);
  EXPECT_EQ(lengths[0].gap_s, 5);
  EXPECT_GT(lengths[0].gaps, 20U);
  ASSERT_EQ(lengths[0].scores.size(), 8U);
  for (const FixScore& score : lengths[0].scores) {
    // At 10 m/s, hold is 3 s behind on average, and pca 9 s more.
    const FixMethod method = score.contender.method;
    const double expected_m =
        method == FixMethod::kHold ? 30 : (method == FixMethod::kPca ? 120 : 0);
    EXPECT_NEAR(score.mean_error_m, expected_m, 0.3) << to_string(method);
    EXPECT_EQ(score.count, 5 * lengths[0].gaps);
  }
}

TEST(PaperExperiment, LagsByHalfAWindowOnAStraightRoad) {
  PaperExperiment experiment(1, 1);
  for (const Fix& fix : exact_straight_drive().truth) experiment.add(fix);
  const std::vector<WindowScore> scores = experiment.scores();
  ASSERT_EQ(scores.size(), 4U);
  for (const WindowScore& score : scores) {
    EXPECT_NEAR(static_cast<double>(score.count), 21, 10);
    EXPECT_GT(score.least_error_m, 5 * score.window - 0.1);
    EXPECT_LT(score.greatest_error_m, 7.5 * score.window);
    EXPECT_NEAR(score.hold_error_m, 10, 0.01);
    EXPECT_NEAR(score.explained_variance, 1, 1e-4);
  }
}

}  // namespace
}  // namespace navmend::eval
