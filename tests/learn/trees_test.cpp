#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <set>

#include "learn/learner_support.hpp"
#include "learn/projection.hpp"
#include "learn/trees/leaf_kernel.hpp"
#include "learn/trees/tree_grower.hpp"
#include "navmend/core/detail/numbers.hpp"

namespace navmend::learn {
namespace {

const std::string kNoApproximation = " max_bins=0 max_split_rows=0 target_components=0";

Problem worked_example() {
  return {
      matrix_of({{1, 7}, {2, 3}, {3, 8}, {4, 1}, {5, 6}, {6, 2}, {7, 9}, {8, 4}, {9, 5}, {10, 10}}),
      matrix_of(
          {{1, 10}, {2, 14}, {1, 9}, {3, 15}, {8, 4}, {9, 7}, {7, 1}, {12, 6}, {11, 5}, {6, 0}})};
}

Problem worked_example_with_one_target() {
  return {worked_example().inputs, matrix_of({{1}, {2}, {1}, {3}, {8}, {9}, {7}, {12}, {11}, {6}})};
}

GrownTree grown_on(const Problem& problem, const std::string& settings) {
  const LearnerOptions options = with_defaults(Method::kTree, options_from(settings));
  const Features features(problem.inputs.view(), options.max_bins);
  const Matrix targets = Projection(problem.targets.view(), options.target_components)
                             .apply_centered(problem.targets.view());
  const std::vector<std::uint32_t> weights(features.rows(), 1);
  return grow_tree({features, targets.view(), weights, options}, all_rows(features.rows()), 1);
}

/// The paper's eq. 4, by its definition.
double residual_squares(const Problem& problem, const Cut& cut) {
  double total = 0;
  for (const bool side : {false, true}) {
    for (std::size_t column = 0; column < problem.targets.columns(); ++column) {
      std::vector<double> values;
      for (std::size_t row = 0; row < problem.inputs.rows(); ++row) {
        if ((problem.inputs.row(row)[cut.input] < cut.threshold) != side) continue;
        values.push_back(problem.targets.row(row)[column]);
      }
      double mean = 0;
      for (const double value : values) mean += value / static_cast<double>(values.size());
      for (const double value : values) total += square(value - mean);
    }
  }
  return total;
}

// scikit-learn's DecisionTreeRegressor(max_depth=2) grows the same tree.
TEST(Tree, IsTheExactCartTreeOfAWorkedExample) {
  const std::string settings = "max_depth=2 min_samples_split=2" + kNoApproximation;
  std::vector<std::pair<std::uint32_t, float>> cuts;
  const GrownTree grown = grown_on(worked_example(), settings);
  for (const Grove::Node& node : grown.branches.nodes()) {
    cuts.emplace_back(node.cut.input, node.cut.threshold);
  }
  EXPECT_EQ(cuts, (decltype(cuts){{0, 4.5F}, {1, 5.0F}, {1, 7.5F}}));

  const Matrix probes = matrix_of({{4.4F, 4.9F}, {4.4F, 5}, {4.5F, 7.4F}, {4.5F, 7.5F}});
  EXPECT_THAT(worked_example().fit(Method::kTree, settings)->predict(probes.view()).values(),
              are_near({2.5, 14.5, 1, 9.5, 10, 5.5, 6.5, 0.5}));
}

RC_GTEST_PROP(Tree, FindsTheBestCutWithAnyApproximationsOffOrOn, (std::uint16_t seed)) {
  // Few enough rows and targets that no approximation has anything to leave out.
  const Problem problem = waves(4 + seed % 9, seed, 3, 2);
  double best = kInf;
  for (std::size_t i = 0; i < problem.inputs.values().size(); ++i) {
    const Cut cut{static_cast<std::uint32_t>(i % 3), problem.inputs.values()[i]};
    best = std::min(best, residual_squares(problem, cut));
  }
  for (const char* off : {"", " max_bins=0", " target_components=0", kNoApproximation.c_str()}) {
    const GrownTree stump = grown_on(problem, std::string("max_depth=1 min_samples_split=2") + off);
    RC_ASSERT(residual_squares(problem, stump.branches.nodes().at(0).cut) <= best + 1e-3);
  }
}

TEST(Tree, LosesLittleToItsApproximations) {
  const Problem train = waves(3000, 1);
  const Problem fresh = waves(500, 2);
  EXPECT_LT(fresh.mean_error(*train.fit(Method::kTree, "")),
            1.1 * fresh.mean_error(*train.fit(Method::kTree, "seed=1" + kNoApproximation)));
}

TEST(Tree, BreaksTiesByTheWidestGap) {
  const Problem problem{matrix_of({{1, 1, 1}, {2, 9, 3}}), matrix_of({{0}, {1}})};
  const Cut cut = grown_on(problem, "min_samples_split=2 max_bins=0").branches.nodes().at(0).cut;
  EXPECT_EQ(cut.input, 1U);
  EXPECT_EQ(cut.threshold, 5);
}

TEST(Tree, KeepsToItsLimits) {
  const Problem problem = waves(400, 1);
  EXPECT_EQ(grown_on(problem, "max_depth=3").leaves(), 8U);
  EXPECT_EQ(grown_on(problem, "min_samples_split=401").leaves(), 1U);
  for (const char* mode : {"splitter=best", "splitter=random", "max_bins=0"}) {
    const GrownTree tree = grown_on(problem, std::string("min_samples_leaf=30 ") + mode);
    EXPECT_GT(tree.leaves(), 4U) << mode;
    for (std::size_t i = 0; i < tree.leaves(); ++i) EXPECT_GE(tree.rows_of(i).count, 30U) << mode;
  }
}

TEST(Tree, SendsEachTrainingRowToTheLeafThatItWasSortedInto) {
  const Problem problem = waves(5000, 1);
  for (const char* mode : {"max_bins=7", "max_split_rows=0", "max_split_rows=10 max_bins=0"}) {
    const GrownTree tree = grown_on(problem, mode);
    for (std::uint32_t leaf = 0; leaf < tree.leaves(); ++leaf) {
      for (const std::uint32_t row : tree.rows_of(leaf)) {
        ASSERT_EQ(tree.branches.find_leaves(problem.inputs.row(row))[0], leaf) << mode;
      }
    }
  }
}

TEST(Tree, CutsAtRandomWithTheRandomSplitter) {
  std::set<std::vector<float>> answers;
  const Problem problem = waves(300, 1);
  for (const char* seed : {"1", "2", "3"}) {
    const auto tree = problem.fit(Method::kTree, std::string("splitter=random seed=") + seed);
    EXPECT_LT(problem.mean_error(*tree), 0.3);
    answers.insert(tree->predict(problem.inputs.view()).values());
  }
  EXPECT_EQ(answers.size(), 3U);
}

TEST(Tree, LooksPastInputsThatNeverChange) {
  Problem problem{{40, 9}, {40, 1}};
  for (int row = 0; row < 40; ++row) {
    problem.inputs.row(row)[5] = problem.targets.row(row)[0] = static_cast<float>(row);
  }
  EXPECT_LT(problem.mean_error(*problem.fit(Method::kTree, "max_features=1 min_samples_split=2")),
            1e-3);
}

TEST(Forest, AndBaggingBeatOneTree) {
  const Problem train = waves(600, 1);
  const Problem fresh = waves(300, 2);
  const double tree = fresh.mean_error(*train.fit(Method::kTree, "min_samples_split=2"));
  EXPECT_LT(fresh.mean_error(*train.fit(Method::kBagging, "n_estimators=20")), 0.8 * tree);
  EXPECT_LT(fresh.mean_error(*train.fit(Method::kForest, "n_estimators=20")), 0.8 * tree);
}

RC_GTEST_PROP(AdaBoost, TakesTheWeightedMedianOfThePaper, (std::uint16_t seed)) {
  Random random(seed);
  Matrix table(1 + seed % 12, 8);
  std::vector<Vote> votes;
  float total = 0;
  for (std::uint32_t row = 0; row < table.rows(); ++row) {
    std::generate_n(table.row(row), 8, [&] { return static_cast<float>(random.below(6)); });
    votes.push_back({row, static_cast<float>(1 + random.below(4))});
    total += votes.back().weight;
  }
  float medians[8];
  weighted_medians(table.row(0), 8, votes.data(), votes.size(), medians);
  for (int column = 0; column < 8; ++column) {
    std::sort(votes.begin(), votes.end(),
              [&](Vote a, Vote b) { return table.row(a.row)[column] < table.row(b.row)[column]; });
    auto vote = votes.begin();
    for (float sum = vote->weight; sum < total / 2; sum += vote->weight) ++vote;
    RC_ASSERT(medians[column] == table.row(vote->row)[column]);
  }
}

TEST(AdaBoost, ImprovesOnItsFirstTreeWithEveryLoss) {
  const Problem train = waves(500, 1, 10, 3);
  const Problem fresh = waves(300, 2, 10, 3);
  const double first = fresh.mean_error(*train.fit(Method::kAdaBoost, "n_estimators=1"));
  std::set<double> errors;
  for (const std::string loss : {"linear", "square", "exponential"}) {
    errors.insert(fresh.mean_error(*train.fit(Method::kAdaBoost, "loss=" + loss)));
  }
  EXPECT_EQ(errors.size(), 3U);
  EXPECT_LT(*errors.rbegin(), 0.85 * first);
}

// The values are those of XGBoost 3 with tree_method="exact".
TEST(Boost, RegularisesAsXgboostDoes) {
  const Problem problem = worked_example_with_one_target();
  const auto predicted = [&](const std::string& settings) {
    const std::string stumps =
        "n_estimators=3 max_depth=1 learning_rate=0.5 subsample=1 max_features=all "
        "loss=squared_error ";
    return problem.fit(Method::kBoost, stumps + settings)->predict(problem.inputs.view()).values();
  };
  const auto sides = [](float left, float right) {
    return are_near({left, left, left, left, right, right, right, right, right, right});
  };
  EXPECT_THAT(predicted("reg_lambda=1"), are_near({2.5424, 3.7662, 2.5424, 3.7662, 8.3944, 8.3944,
                                                   7.1705, 8.3944, 8.3944, 7.1705}));
  EXPECT_THAT(predicted("reg_lambda=5 reg_alpha=2"), sides(4.0144, 7.5383));
  EXPECT_THAT(predicted("gamma=95"), sides(4.2659, 7.1802));
  EXPECT_THAT(predicted("gamma=100"), sides(6, 6));
}

TEST(Boost, ShrugsOffOutliersWithHubersLoss) {
  Problem train = waves(600, 1, 10, 2);
  for (std::size_t row = 0; row < 600; row += 15) train.targets.row(row)[0] += 30;
  const Problem fresh = waves(300, 2, 10, 2);
  const auto error = [&](const std::string& loss) {
    return fresh.mean_error(*train.fit(Method::kBoost, "max_depth=4 max_features=3 loss=" + loss));
  };
  EXPECT_LT(error("huber"), 0.6 * error("squared_error"));
}

TEST(Boost, StopsEarlyOnceItOnlyLearnsNoise) {
  Problem noise = waves(300, 1, 10, 1);
  noise.targets = waves(300, 2, 10, 1).targets;
  const std::size_t whole = to_bytes(*noise.fit(Method::kBoost, "")).size();
  EXPECT_LT(to_bytes(*noise.fit(Method::kBoost, "early_stopping_rounds=3")).size(), whole / 10);

  const Problem signal = waves(300, 1, 10, 1);
  EXPECT_LT(signal.mean_error(*signal.fit(Method::kBoost, "early_stopping_rounds=3")), 0.1);
}

TEST(Boost, SharesNoTreeBetweenRunsOfTargets) {
  const Problem problem{matrix_of({{0, 0}, {0, 1}, {1, 0}, {1, 1}}),
                        matrix_of({{0, 0}, {0, 1}, {1, 0}, {1, 1}})};
  const LearnerOptions one_stump = options_from(
      "n_estimators=1 max_depth=1 learning_rate=1 reg_lambda=0 subsample=1 max_features=all "
      "loss=squared_error");
  const Dataset data{problem.inputs.view(), problem.targets.view(), {1, 1}};
  EXPECT_LT(problem.mean_error(*fit(Method::kBoost, data, one_stump)), 1e-6);
}

}  // namespace
}  // namespace navmend::learn
