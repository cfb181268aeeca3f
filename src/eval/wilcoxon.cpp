#include "eval/wilcoxon.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>

namespace navmend::eval {
namespace {

/// Twice the ranks of values that are sorted by size, which keeps the mean rank of a tie whole.
std::vector<std::size_t> doubled_ranks(const std::vector<double>& sorted) {
  std::vector<std::size_t> ranks;
  for (std::size_t first = 0, end = 0; first < sorted.size(); first = end) {
    while (end < sorted.size() && std::abs(sorted[end]) == std::abs(sorted[first])) ++end;
    ranks.resize(end, first + 1 + end);
  }
  return ranks;
}

/// The chance that the ranks which fair coins pick add up to at most `most`.
double exact_tail(const std::vector<std::size_t>& ranks, std::size_t most) {
  std::vector<double> chances(most + 1);
  chances[0] = 1;
  for (const std::size_t rank : ranks) {
    for (std::size_t sum = most + 1; sum-- > 0;) {
      chances[sum] = (chances[sum] + (sum >= rank ? chances[sum - rank] : 0)) / 2;
    }
  }
  return std::accumulate(chances.begin(), chances.end(), 0.0);
}

double normal_tail(const std::vector<std::size_t>& ranks, std::size_t most) {
  double mean = 0;
  double variance = 0;
  for (const std::size_t rank : ranks) {
    const double half = static_cast<double>(rank) / 2;
    mean += half;
    variance += half * half;
  }
  return std::erfc((mean - static_cast<double>(most)) / std::sqrt(2 * variance)) / 2;
}

}  // namespace

WilcoxonResult wilcoxon(std::vector<double> differences) {
  const auto drop = [&differences](auto is_unwanted) {
    differences.erase(std::remove_if(differences.begin(), differences.end(), is_unwanted),
                      differences.end());
  };
  drop([](double difference) { return std::isnan(difference); });
  const std::size_t pairs = differences.size();
  drop([](double difference) { return difference == 0; });
  std::sort(differences.begin(), differences.end(),
            [](double a, double b) { return std::abs(a) < std::abs(b); });
  if (differences.empty()) return {};

  const std::vector<std::size_t> ranks = doubled_ranks(differences);
  std::size_t above = 0;
  std::size_t below = 0;
  for (std::size_t i = 0; i < ranks.size(); ++i) (differences[i] > 0 ? above : below) += ranks[i];
  const std::size_t smaller = std::min(above, below);

  const bool is_plain =
      ranks.size() == pairs && std::adjacent_find(ranks.begin(), ranks.end()) == ranks.end();
  const bool is_exact = pairs <= (is_plain ? 50U : 13U);
  const double tail = is_exact ? exact_tail(ranks, smaller) : normal_tail(ranks, smaller);
  return {static_cast<double>(smaller) / 2, std::min(2 * tail, 1.0)};
}

}  // namespace navmend::eval
