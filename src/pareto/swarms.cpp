#include <algorithm>
#include <cmath>

#include "navmend/core/detail/numbers.hpp"
#include "pareto/repository.hpp"

namespace navmend::pareto {
namespace {

/// The loop of all three. `move(population, repository, share of the search done, random)` sets the
/// next variables.
template <class Move>
Front search_with(const Problem& problem, const SearchOptions& options, Move move) {
  Random random(options.seed);
  std::vector<Solution> population = random_population(problem, options.population, random);
  Repository repository(options.population);
  repository.absorb(population, random);
  for (int generation = 0; generation < options.generations; ++generation) {
    move(population, repository, 1.0 * generation / options.generations, random);
    for (Solution& solution : population) evaluate(problem, solution);
    repository.absorb(population, random);
  }
  return repository.members();
}

/// How bad each solution is, from 0 to 1: by how many others it is dominated.
std::vector<double> inflation_rates(const std::vector<Solution>& population) {
  std::vector<double> rates;
  rates.reserve(population.size());
  for (const Solution& solution : population) {
    const auto beats = [&](const Solution& other) { return dominates(other, solution); };
    rates.push_back(
        static_cast<double>(std::count_if(population.begin(), population.end(), beats)) /
        static_cast<double>(population.size()));
  }
  return rates;
}

}  // namespace

// Multi-objective particle swarm optimization (Coello et al., 2004). A particle is drawn to its own
// best place and to a leader, bounces off the limits, and early on is often thrown aside.
Front mopso(const Problem& problem, const SearchOptions& options) {
  constexpr double kInertia = 0.4;
  constexpr double kPull = 1.5;
  constexpr double kMutationDecay = 10;
  std::vector<Solution> bests;
  std::vector<double> velocities(static_cast<std::size_t>(options.population) * problem.variables);
  const auto fly = [&](auto& swarm, const Repository& repository, double done, Random& random) {
    if (bests.empty()) bests = swarm;
    const double unrest = std::pow(1 - done, kMutationDecay);
    for (std::size_t i = 0; i < swarm.size(); ++i) {
      const bool is_no_worse = !dominates(bests[i], swarm[i]);
      if (dominates(swarm[i], bests[i]) || (is_no_worse && random.chance(0.5))) bests[i] = swarm[i];
      const Solution& leader = repository.leader(random);
      std::vector<double>& place = swarm[i].variables;
      for (std::size_t k = 0; k < place.size(); ++k) {
        double& velocity = velocities[i * place.size() + k];
        velocity =
            kInertia * velocity + random.uniform(0, kPull) * (bests[i].variables[k] - place[k]);
        velocity += random.uniform(0, kPull) * (leader.variables[k] - place[k]);
        place[k] += velocity;
        if (place[k] < 0 || place[k] > 1) velocity = -velocity;
      }
      if (!random.chance(unrest)) continue;
      const std::size_t thrown = random.below(place.size());
      place[thrown] += random.uniform(-unrest, unrest);
    }
  };
  return search_with(problem, options, fly);
}

// The multi-objective grey wolf optimizer (Mirjalili et al., 2016). Each wolf goes to the mean of
// three places around three leaders, in a circle that closes as the search goes on.
Front mogwo(const Problem& problem, const SearchOptions& options) {
  constexpr int kLeaders = 3;
  const auto hunt = [](auto& pack, const Repository& repository, double done, Random& random) {
    const double reach = 2 * (1 - done);
    for (Solution& wolf : pack) {
      std::vector<double> next(wolf.variables.size());
      for (int i = 0; i < kLeaders; ++i) {
        const std::vector<double>& leader = repository.leader(random).variables;
        for (std::size_t k = 0; k < next.size(); ++k) {
          const double distance = std::abs(random.uniform(0, 2) * leader[k] - wolf.variables[k]);
          next[k] += (leader[k] - random.uniform(-reach, reach) * distance) / kLeaders;
        }
      }
      wolf.variables = std::move(next);
    }
  };
  return search_with(problem, options, hunt);
}

// The multi-objective multi-verse optimizer (Mirjalili et al., 2017). A poor universe takes
// variables from good ones through white holes. Wormholes, ever more frequent and ever shorter,
// carry variables to the neighbourhood of a leader.
Front momvo(const Problem& problem, const SearchOptions& options) {
  constexpr double kFirstWormholeChance = 0.2;
  constexpr double kExploitation = 6;
  const auto expand = [](auto& universes, const Repository& repository, double done,
                         Random& random) {
    const double wormhole_chance = kFirstWormholeChance + (1 - kFirstWormholeChance) * done;
    const double travel = 1 - std::pow(done, 1 / kExploitation);
    const std::vector<Solution> before = universes;
    const std::vector<double> rates = inflation_rates(before);
    std::vector<double> merits(rates.size());
    std::transform(rates.begin(), rates.end(), merits.begin(),
                   [](double rate) { return square(1 - rate); });
    for (std::size_t i = 0; i < universes.size(); ++i) {
      const Solution& leader = repository.leader(random);
      std::vector<double>& objects = universes[i].variables;
      for (std::size_t k = 0; k < objects.size(); ++k) {
        if (random.chance(rates[i])) objects[k] = before[roulette(merits, random)].variables[k];
        if (random.chance(wormhole_chance)) {
          objects[k] = leader.variables[k] + random.uniform(-travel, travel);
        }
      }
    }
  };
  return search_with(problem, options, expand);
}

}  // namespace navmend::pareto
