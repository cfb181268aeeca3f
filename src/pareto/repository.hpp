#pragma once

#include "pareto/search.hpp"

namespace navmend::pareto {

/// The best solutions that a swarm has met, kept spread out by a grid over their objectives
/// (Coello et al., 2004).
class Repository {
 public:
  explicit Repository(int capacity) : capacity_(capacity) {}

  /// Takes in those that nothing dominates. If it is then too full, crowded cells lose members.
  void absorb(const std::vector<Solution>& population, Random& random);

  /// A member to follow, more likely from a sparse cell. Requires an absorb().
  [[nodiscard]] const Solution& leader(Random& random) const {
    return members_[roulette(appeals_, random)];
  }

  [[nodiscard]] const Front& members() const { return members_; }

 private:
  /// A number for each member's cell.
  [[nodiscard]] std::vector<std::size_t> cells() const;

  std::size_t capacity_;
  Front members_;
  std::vector<double> appeals_;
};

}  // namespace navmend::pareto
