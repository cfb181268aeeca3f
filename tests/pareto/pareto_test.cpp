#include <gmock/gmock.h>

#include <algorithm>

#include "navmend/pareto/detail/selector.hpp"
#include "support/dtlz2.hpp"

namespace navmend::pareto {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

// The ensemble's problem for five members with independent errors: both objectives are sums of
// c_i w_i^2 over weights that add up to 1. Any mix of the two is least at w_i ~ 1 / c_i.
constexpr std::array<double, 5> kBiases = {1, 2, 4, 6, 9};
constexpr std::array<double, 5> kVariances = {8, 5, 3, 1.5, 1};

void bias_and_variance(const double* weights, double* objectives) {
  double sum = 1e-12;
  for (int i = 0; i < 5; ++i) sum += weights[i];
  objectives[0] = objectives[1] = 0;
  for (int i = 0; i < 5; ++i) {
    const double share = (weights[i] + 2e-13) / sum;
    objectives[0] += kBiases[i] * square(share);
    objectives[1] += kVariances[i] * square(share);
  }
}

std::vector<std::vector<double>> exact_front(int points) {
  std::vector<std::vector<double>> front(points, std::vector<double>(2));
  for (int point = 0; point < points; ++point) {
    const double mix = point / (points - 1.0);
    std::array<double, 5> weights{};
    for (int i = 0; i < 5; ++i) weights[i] = 1 / (mix * kBiases[i] + (1 - mix) * kVariances[i]);
    bias_and_variance(weights.data(), front[point].data());
  }
  return front;
}

class EachOptimizer : public ::testing::TestWithParam<Optimizer> {};

TEST_P(EachOptimizer, FindsTheExactFrontOfBiasAndVariance) {
  const Front front = optimize(GetParam(), {5, 2, bias_and_variance});
  EXPECT_LT(igd(front, exact_front(100)), 0.025);  // The front is 3.3 long.

  Front exact;
  for (const auto& point : exact_front(2000)) exact.push_back({{}, point});
  std::vector<std::vector<double>> found;
  for (const Solution& solution : front) found.push_back(solution.objectives);
  EXPECT_LT(igd(exact, found), 0.015);
}

TEST_P(EachOptimizer, ReturnsNoDominatedSolutionAndRepeatsWithItsSeed) {
  const SearchOptions options{21, 20, 7};
  const Front front = optimize(GetParam(), {5, 2, bias_and_variance}, options);
  ASSERT_GT(front.size(), 5U);
  EXPECT_LE(front.size(), 21U);
  for (std::size_t i = 1; i < front.size(); ++i) {
    EXPECT_GT(front[i].objectives[0], front[i - 1].objectives[0]);
    EXPECT_LT(front[i].objectives[1], front[i - 1].objectives[1]);
  }
  EXPECT_EQ(optimize(GetParam(), {5, 2, bias_and_variance}, options)[3].variables,
            front[3].variables);
}

TEST_P(EachOptimizer, GivesOneSolutionWhenAllAreEqual) {
  const Problem flat{3, 2, [](const double*, double* costs) { costs[0] = costs[1] = 0; }};
  EXPECT_EQ(optimize(GetParam(), flat, {12, 5, 1}).size(), 1U);
}

INSTANTIATE_TEST_SUITE_P(Pareto, EachOptimizer,
                         ::testing::Values(Optimizer::kNsga3, Optimizer::kMopso, Optimizer::kMogwo,
                                           Optimizer::kMomvo),
                         [](const auto& run) { return std::string(to_string(run.param)); });

TEST(Nsga3, MakesTheFinestGridThatFitsThePopulation) {
  EXPECT_EQ(reference_points(3, 92).size(), 91U);
  EXPECT_EQ(reference_points(5, 212).size(), 210U);
  EXPECT_THAT(reference_points(2, 3),
              ::testing::UnorderedElementsAre(std::vector{1.0, 0.0}, std::vector{0.5, 0.5},
                                              std::vector{0.0, 1.0}));
}

TEST(Nsga3, ReachesThePublishedDistanceOnDtlz2) {
  std::vector<double> distances;
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    distances.push_back(
        igd(optimize(Optimizer::kNsga3, dtlz2(), {92, 250, seed}), dtlz2_targets()));
  }
  std::sort(distances.begin(), distances.end());
  EXPECT_LT(distances[2], 1.3e-3);
}

TEST(Nsga3, NormalisesObjectivesOfAnySize) {
  const std::array<double, 3> scales = {1e-7, 1, 1e4};
  Problem scaled = dtlz2();
  scaled.evaluate = [&, plain = scaled.evaluate](const double* x, double* objectives) {
    plain(x, objectives);
    for (int i = 0; i < 3; ++i) objectives[i] = (objectives[i] + 2) * scales[i];
  };
  Front front = optimize(Optimizer::kNsga3, scaled);
  for (Solution& solution : front) {
    for (int i = 0; i < 3; ++i) solution.objectives[i] = solution.objectives[i] / scales[i] - 2;
  }
  EXPECT_LT(igd(front, dtlz2_targets()), 3e-3);
}

// Regrets: (0, 1), (1/4, 1/2), (3/4, 1/8), (1, 0).
const Front kWorkedExample = {{{}, {1, 9}}, {{}, {2, 5}}, {{}, {4, 2}}, {{}, {5, 1}}};

TEST(Selector, VikorMatchesAWorkedExample) {
  // Sums 1, 3/4, 7/8, 1 and maxima 1, 1/2, 3/4, 1 both spread to 1, 0, 1/2, 1.
  EXPECT_THAT(grades(Selector::kVikor, kWorkedExample),
              Pointwise(DoubleNear(1e-12), {1.0, 0.0, 0.5, 1.0}));
  EXPECT_EQ(select(Selector::kVikor, kWorkedExample), 1U);
}

TEST(Selector, TopsisMatchesAWorkedExample) {
  // The columns' lengths are sqrt(46) and sqrt(111). The second solution lies sqrt(1/46 + 16/111)
  // = 0.4073 from the ideal, and sqrt(9/46 + 16/111) = 0.5829 from the worst.
  EXPECT_THAT(grades(Selector::kTopsis, kWorkedExample),
              Pointwise(DoubleNear(1e-4), {0.4372, 0.5887, 0.6007, 0.5628}));
  EXPECT_EQ(select(Selector::kTopsis, kWorkedExample), 2U);
}

TEST(Selector, GreyRelationMatchesAWorkedExample) {
  // The mean of 0.5 / (regret + 0.5), which favours the ends of a front.
  EXPECT_THAT(grades(Selector::kGrey, kWorkedExample),
              Pointwise(DoubleNear(1e-12), {2.0 / 3, 7.0 / 12, 0.6, 2.0 / 3}));
  EXPECT_EQ(select(Selector::kGrey, kWorkedExample), 0U);
}

TEST(Selector, GradesALoneSolutionBest) {
  const Front lone = {{{}, {0, 3}}};
  EXPECT_EQ(grades(Selector::kVikor, lone)[0], 0);
  EXPECT_EQ(grades(Selector::kTopsis, lone)[0], 1);
  EXPECT_EQ(grades(Selector::kGrey, lone)[0], 1);
}

}  // namespace
}  // namespace navmend::pareto
