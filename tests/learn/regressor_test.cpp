#include <hwy/targets.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

#include "learn/learner_support.hpp"
#include "learn/neighbor_index.hpp"
#include "learn/tasks.hpp"
#include "navmend/base/detail/model_file.hpp"
#include "navmend/core/detail/numbers.hpp"
#include "support/scratch.hpp"

namespace navmend::learn {
namespace {

using test::error_of;
using testing::HasSubstr;

constexpr const char* kSmall = "n_estimators=8 learning_rate=0.4 epochs=20";

/// Runs `check` on each instruction set that this processor has.
template <class Check>
void on_every_instruction_set(Check check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

class EveryLearner : public testing::TestWithParam<Method> {};

INSTANTIATE_TEST_SUITE_P(, EveryLearner,
                         testing::Values(Method::kTree, Method::kBagging, Method::kForest,
                                         Method::kAdaBoost, Method::kBoost, Method::kKnn,
                                         Method::kMeta),
                         [](const auto& test) { return to_string(test.param); });

TEST_P(EveryLearner, PredictsRowsThatItHasNotSeen) {
  const double limit = GetParam() == Method::kAdaBoost ? 0.35 : 0.17;
  EXPECT_LT(waves(200, 2).mean_error(*waves(1000, 1).fit(GetParam(), kSmall)), limit);
}

TEST_P(EveryLearner, GivesTheSameModelAtAnyThreadCount) {
  const Problem problem = waves(2500, 1);
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, 5);
  const auto bytes_with = [&](int count, const std::string& seed) {
    return tbb::task_arena(count).execute(
        [&] { return to_bytes(*problem.fit(GetParam(), "n_estimators=2 epochs=1 seed=" + seed)); });
  };
  const std::string alone = bytes_with(1, "1");
  EXPECT_TRUE(bytes_with(2, "1") == alone);
  EXPECT_TRUE(bytes_with(5, "1") == alone);
  EXPECT_EQ(bytes_with(2, "2") == alone, GetParam() == Method::kKnn);
}

TEST_P(EveryLearner, GivesTheSameModelAndAnswersOnEveryInstructionSet) {
  Problem problem = waves(203, 1);
  problem.targets.row(7)[3] = kNaNf;
  const auto usual = problem.fit(GetParam(), "n_estimators=3 epochs=2");
  const Matrix answers = usual->predict(problem.inputs.view());
  on_every_instruction_set([&] {
    const auto model = problem.fit(GetParam(), "n_estimators=3 epochs=2");
    EXPECT_TRUE(to_bytes(*model) == to_bytes(*usual));
    EXPECT_TRUE(model->predict(problem.inputs.view()).values() == answers.values());
  });
}

TEST_P(EveryLearner, AnswersTheSameAfterARoundTripThroughBytes) {
  const Problem problem = waves(100, 1);
  const auto model = problem.fit(GetParam(), kSmall);
  const auto loaded = regressor_from_bytes(to_bytes(*model));
  EXPECT_EQ(loaded->method(), GetParam());
  EXPECT_EQ(loaded->predict(problem.inputs.view()).values(),
            model->predict(problem.inputs.view()).values());
}

TEST_P(EveryLearner, RefusesNonsenseBehindARightChecksum) {
  const Problem problem = waves(12, 1, 2, 2);
  const ModelFile whole = parse_model(
      to_bytes(*problem.fit(GetParam(), "n_estimators=1 max_depth=2 hidden_size=1 epochs=1")), "",
      "regressor", 1);
  std::size_t refused = 0;
  for (std::size_t at = 0; at < whole.payload.size(); ++at) {
    for (const char byte : {'\0', '\1', '\xFF'}) {
      ModelFile changed = whole;
      changed.payload[at] = byte;
      try {
        const auto model = regressor_from_bytes(to_bytes(changed));
        const Matrix input(1, model->inputs());
        EXPECT_EQ(model->predict(input.view()).columns(), 2U);
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), HasSubstr("is not a valid model"));
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 50U);
}

TEST_P(EveryLearner, DoesNotLearnFromUnknownTargets) {
  Problem problem = waves(1000, 1);
  Random random(1);
  for (std::size_t row = 0; row < 1000; ++row) {
    for (int i = 0; i < 4; ++i) problem.targets.row(row)[random.below(19)] = kNaNf;
  }
  const double limit = GetParam() == Method::kAdaBoost ? 0.35 : 0.2;
  EXPECT_LT(waves(200, 2).mean_error(*problem.fit(GetParam(), kSmall)), limit);
}

TEST_P(EveryLearner, CopesWithOneRowAndWithRowsThatAreAllAlike) {
  for (const std::size_t rows : {1, 2, 30}) {
    Problem problem{{rows, 3}, {rows, 1}};
    std::fill_n(problem.targets.row(0), rows, 7);
    EXPECT_LT(problem.mean_error(*problem.fit(GetParam(), kSmall)), 0.01) << rows;
  }
}

TEST_P(EveryLearner, DoesNotDependOnTheUnits) {
  for (const float unit : {1e-6F, -1e12F}) {
    Problem problem = waves(300, 1);
    for (Matrix* matrix : {&problem.inputs, &problem.targets}) {
      std::transform(matrix->row(0), matrix->row(300), matrix->row(0),
                     [unit](float value) { return value * unit; });
    }
    const auto model = regressor_from_bytes(to_bytes(*problem.fit(GetParam(), kSmall)));
    EXPECT_LT(problem.mean_error(*model) / std::abs(unit), 0.35) << unit;
  }
}

TEST(Regressor, NamesWhatIsWrongWithItsData) {
  Problem problem = waves(10, 1);
  const auto refusal = [&] { return error_of<UsageError>([&] { (void)problem.fit({}, ""); }); };
  const auto model = problem.fit(Method::kTree, "");
  EXPECT_THAT(error_of<UsageError>([&] { (void)model->predict(problem.targets.view()); }),
              HasSubstr("the rows have 19 inputs, and the model takes 10"));
  problem.targets.row(3)[0] = kInff;
  EXPECT_THAT(refusal(), HasSubstr("the targets must be NaN, or finite"));
  problem.inputs.row(3)[0] = kNaNf;
  EXPECT_THAT(refusal(), HasSubstr("the inputs must be finite"));
  problem.inputs.resize(9);
  EXPECT_THAT(refusal(), HasSubstr("9 rows of inputs, and 10 of targets"));
}

TEST(Regressor, ChecksOptionsThatWereSetInCode) {
  LearnerOptions options;
  options.max_bins = 65;
  EXPECT_THAT(error_of<UsageError>([&] { with_defaults(Method::kTree, options); }),
              HasSubstr("max_bins is '65'"));
}

TEST(Regressor, HasThePapersTunedDefaults) {
  EXPECT_EQ(with_defaults(Method::kTree, {}).max_depth, 20);
  EXPECT_EQ(with_defaults(Method::kTree, {}).min_samples_split, 16);
  EXPECT_EQ(with_defaults(Method::kForest, {}).max_depth, 100);
  EXPECT_EQ(LearnerOptions().n_neighbors, 3);
  EXPECT_EQ(LearnerOptions().hidden_size, 12);
  EXPECT_EQ(LearnerOptions().epochs, 850);
}

TEST(Regressor, ReadsMaxFeaturesAsScikitLearnDoes) {
  const std::vector<std::pair<std::string, std::size_t>> cases = {
      {"sqrt", 21}, {"log2", 8},   {"None", 480}, {"1", 1},
      {"1.0", 480}, {"0.25", 120}, {"999", 480}};
  for (const auto& [text, count] : cases) {
    const LearnerOptions options = options_from("max_features=" + text);
    EXPECT_EQ(options.max_features.value_or(MaxFeatures{}).of(480), count) << text;
  }
  EXPECT_THROW(options_from("max_features=1.5"), UsageError);
}

TEST(Regressor, StopsWhenTheUserDoes) {
  struct Impatient : Monitor {
    void progress(std::string_view /*step*/, double /*share*/) override { throw Cancelled(); }
  } monitor;
  const Problem problem = waves(100, 1);
  EXPECT_THROW(fit(Method::kMeta, {problem.inputs.view(), problem.targets.view()}, {}, monitor),
               Cancelled);
}

TEST(Progress, StopsEveryTaskAndPassesOnWhatTheMonitorThrew) {
  struct Failing : Monitor {
    void progress(std::string_view /*step*/, double share) override {
      if (share > 0) throw std::domain_error("enough");
    }
  } monitor;
  const auto endless = [](Progress progress) {
    parallel_each(4, [&](std::size_t) {
      while (true) progress.part(1'000'000'000).finish();
    });
  };
  EXPECT_THROW(Progress::follow(monitor, "Working", endless), std::domain_error);
}

TEST(Knn, AveragesTheNeighborsThatEachMetricPicks) {
  const Problem problem{matrix_of({{5, 0}, {4, 2}, {3.4F, 3.4F}}), matrix_of({{1}, {2}, {3}})};
  const auto at_origin = [&](const std::string& settings) {
    return problem.fit(Method::kKnn, settings)->predict(Matrix(1, 2).view()).values();
  };
  EXPECT_THAT(at_origin("n_neighbors=1 metric=manhattan"), are_near({1}));
  EXPECT_THAT(at_origin("n_neighbors=1 metric=euclidean"), are_near({2}));
  EXPECT_THAT(at_origin("n_neighbors=1 metric=chebyshev"), are_near({3}));
  EXPECT_THAT(at_origin("n_neighbors=1 metric=minkowski p=7"), are_near({3}));
  EXPECT_THAT(at_origin("n_neighbors=2 metric=euclidean"), are_near({2.5}));
  EXPECT_THAT(at_origin("n_neighbors=9"), are_near({2}));
}

TEST(Knn, FindsTheSameNeighborsAsBruteForceOnEveryInstructionSet) {
  const Matrix rows = waves(330, 1, 131).inputs;
  const Matrix queries = waves(6, 2, 131).inputs;
  for (const float power : {1.0F, 2.0F, 3.5F, kInff}) {
    const NeighborIndex index(rows.view(), power);
    for (std::size_t query = 0; query < queries.rows(); ++query) {
      std::vector<std::pair<double, std::uint32_t>> all;
      for (std::uint32_t row = 0; row < rows.rows(); ++row) {
        double distance = 0;
        for (std::size_t i = 0; i < rows.columns(); ++i) {
          const double size = std::abs(rows.row(row)[i] - queries.row(query)[i]);
          distance =
              std::isinf(power) ? std::max(distance, size) : distance + std::pow(size, power);
        }
        all.emplace_back(distance, row);
      }
      std::sort(all.begin(), all.end());
      on_every_instruction_set([&] {
        EXPECT_THAT(index.nearest(queries.row(query), 3),
                    testing::ElementsAre(all[0].second, all[1].second, all[2].second))
            << power;
      });
    }
  }
}

TEST(Meta, BeatsThePlainMeanOfItsLearners) {
  // Three rounds leave boosting far behind the others, which the network has to find out.
  const std::string settings = "n_estimators=3 epochs=100 hidden_size=8";
  const Problem train = waves(600, 1);
  Problem fresh = waves(200, 2);
  std::vector<float> mean(fresh.targets.values().size());
  for (const Method method : {Method::kTree, Method::kBagging, Method::kForest, Method::kBoost}) {
    const Matrix predicted = train.fit(method, settings)->predict(fresh.inputs.view());
    for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += predicted.values()[i] / 4;
  }
  double mean_error = 0;
  for (std::size_t i = 0; i < mean.size(); ++i) {
    mean_error += std::abs(mean[i] - fresh.targets.values()[i]) / static_cast<double>(mean.size());
  }
  EXPECT_LT(fresh.mean_error(*train.fit(Method::kMeta, settings)), 0.7 * mean_error);
}

}  // namespace
}  // namespace navmend::learn
