#include <cmath>

#include "pareto/niching.hpp"

namespace navmend::pareto {
namespace {

// Deb and Jain's distribution indices: the higher, the closer a child stays to its parent.
constexpr double kCrossoverIndex = 30;
constexpr double kMutationIndex = 20;

/// Simulated binary crossover (Deb and Agrawal, 1995), on half of the variables.
void cross(std::vector<double>& a, std::vector<double>& b, Random& random) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (random.chance(0.5)) continue;
    const double u = random.uniform();
    const double spread = std::pow(u <= 0.5 ? 2 * u : 1 / (2 - 2 * u), 1 / (kCrossoverIndex + 1));
    const double middle = (a[i] + b[i]) / 2;
    const double half = (random.chance(0.5) ? spread : -spread) * (a[i] - b[i]) / 2;
    a[i] = middle + half;
    b[i] = middle - half;
  }
}

/// Polynomial mutation, of one variable on average.
void mutate(std::vector<double>& variables, Random& random) {
  for (double& value : variables) {
    if (!random.chance(1.0 / static_cast<double>(variables.size()))) continue;
    const double step = 1 - std::pow(random.uniform(), 1 / (kMutationIndex + 1));
    value += random.chance(0.5) ? step : -step;
  }
}

}  // namespace

Front nsga3(const Problem& problem, const SearchOptions& options) {
  Random random(options.seed);
  const std::size_t size = options.population;
  std::vector<Solution> pool = random_population(problem, options.population, random);
  pool.resize(2 * size + size % 2);  // The parents, then their children in pairs.
  Niching niching(problem.objectives, options.population);
  for (int generation = 0; generation < options.generations; ++generation) {
    for (std::size_t child = size; child < pool.size(); child += 2) {
      const std::size_t mother = random.below(size);
      pool[child].variables = pool[mother].variables;
      pool[child + 1].variables = pool[(mother + 1 + random.below(size - 1)) % size].variables;
      cross(pool[child].variables, pool[child + 1].variables, random);
      for (const std::size_t each : {child, child + 1}) {
        mutate(pool[each].variables, random);
        evaluate(problem, pool[each]);
      }
    }
    niching.select(pool, random);
  }

  pool.resize(size);
  const std::vector<std::vector<int>> fronts = sort_into_fronts(pool, 1);
  Front front;
  for (const int index : fronts[0]) front.push_back(pool[index]);
  return front;
}

}  // namespace navmend::pareto
