#include <gmock/gmock.h>

#include "navmend/learn/detail/arma.hpp"
#include "navmend/learn/detail/echo_state.hpp"

namespace navmend::learn {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

/// x[t] = 1.2 x[t-1] - 0.5 x[t-2] + e[t] + 0.6 e[t-1].
std::vector<double> arma_21_series(int count, std::uint64_t seed) {
  Random random(seed);
  std::vector<double> x = {0, 0};
  double last_error = 0;
  for (int t = 2; t < count; ++t) {
    const double error = random.normal();
    x.push_back(1.2 * x[t - 1] - 0.5 * x[t - 2] + error + 0.6 * last_error);
    last_error = error;
  }
  return x;
}

TEST(Ridge, SolvesAWorkedExampleAndForgets) {
  Ridge ridge(2, 1);
  const double rows[][3] = {{1, 0, 2}, {0, 2, 6}};
  for (const auto& row : rows) ridge.add(row, row + 2);
  ridge.solve(1);  // 2 / (1 + 1) and 12 / (4 + 1).
  EXPECT_THAT(ridge.coefficients(), Pointwise(DoubleNear(1e-9), {1.0, 2.4}));
  ridge.forget(0.25);
  ridge.solve(1);
  EXPECT_THAT(ridge.coefficients(), Pointwise(DoubleNear(1e-9), {0.4, 1.5}));
}

TEST(Arma, SelectsTheTrueOrdersAndCoefficients) {
  const Arma model = Arma::select({arma_21_series(3000, 1), arma_21_series(3000, 2)}, 9, 3);
  EXPECT_THAT(model.ar, Pointwise(DoubleNear(0.04), {1.2, -0.5}));
  EXPECT_THAT(model.ma, Pointwise(DoubleNear(0.04), {0.6}));
}

TEST(Arma, ForecastsWithItsMovingAverageTerms) {
  // The errors are 0, 2 - 0.5 = 1.5, and 3 - 1 - 0.4 * 1.5 = 1.4.
  EXPECT_THAT((Arma{{0.5}, {0.4}}.forecast({1, 2, 3}, 2)),
              Pointwise(DoubleNear(1e-12), {1.5 + 0.4 * 1.4, 1.03}));
}

TEST(Arma, ASeriesOfZerosForecastsZeros) {
  const Arma model = Arma::select({std::vector<double>(50)}, 9, 3);
  EXPECT_THAT(model.forecast({1, 2, 3}, 2), ::testing::ElementsAre(0, 0));
}

TEST(EchoState, LearnsWhatNoLinearModelCan) {
  constexpr std::size_t kRows = 1000;
  Random random(1);
  std::vector<float> inputs(2 * kRows * 4);
  for (float& input : inputs) input = static_cast<float>(random.uniform(-1, 1));
  std::vector<float> targets(2 * kRows);
  for (std::size_t i = 0; i < targets.size(); ++i)
    targets[i] = 3 * inputs[4 * i + 2] * inputs[4 * i + 3];

  EchoState network(4, 3, 20, 1, 1);
  network.fit({inputs.data(), targets.data(), kRows});
  std::vector<float> made(kRows);
  network.predict(&inputs[4 * kRows], kRows, made.data());
  double squares = 0;
  for (std::size_t i = 0; i < kRows; ++i) squares += square(made[i] - targets[kRows + i]);
  EXPECT_LT(std::sqrt(squares / kRows), 0.4);  // A linear model's is 1.
}

}  // namespace
}  // namespace navmend::learn
