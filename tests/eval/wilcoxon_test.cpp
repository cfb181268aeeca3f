#include "eval/wilcoxon.hpp"

#include <gtest/gtest.h>

#include "navmend/core/detail/numbers.hpp"

namespace navmend::eval {
namespace {

// The expected values are those of scipy.stats.wilcoxon in SciPy 1.18.
void expect_scipy(const std::vector<double>& differences, double statistic, double p_value) {
  const WilcoxonResult result = wilcoxon(differences);
  EXPECT_EQ(result.statistic, statistic);
  EXPECT_NEAR(result.p_value, p_value, 1e-12);
}

TEST(Wilcoxon, IsExactForFewDifferences) {
  expect_scipy({6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75}, 24, 0.041259765625);
  expect_scipy({1, 2, 3, 4, 5}, 0, 0.0625);
}

TEST(Wilcoxon, IsExactForVeryFewWithTiesAndZeros) {
  expect_scipy({1, -1, 2, 2, 0, 3, -3, 4, 5, 5, 0, -2}, 12, 0.1328125);
}

TEST(Wilcoxon, IsNormalForMany) {
  std::vector<double> distinct(60);
  for (int i = 0; i < 60; ++i) distinct[i] = i * i % 101 - 44.5 + i / 1000.0;
  expect_scipy(distinct, 689, 0.09616794204602311);

  std::vector<double> tied(200);
  for (int i = 0; i < 200; ++i) tied[i] = (i * 37 % 23 - 9) / 4.0;
  expect_scipy(tied, 6329, 0.00013890260924914023);
}

TEST(Wilcoxon, FindsNoDifferenceWhereThereIsNone) {
  EXPECT_EQ(wilcoxon({}).p_value, 1);
  EXPECT_EQ(wilcoxon({0, 0, kNaN}).p_value, 1);
  EXPECT_EQ(wilcoxon({1, -1}).p_value, 1);
}

}  // namespace
}  // namespace navmend::eval
