#include "pareto/repository.hpp"

#include <algorithm>

#include "navmend/core/detail/numbers.hpp"

namespace navmend::pareto {

std::vector<std::size_t> Repository::cells() const {
  constexpr std::size_t kDivisions = 30;
  std::vector<std::size_t> cells(members_.size());
  for (std::size_t axis = 0; axis < members_[0].objectives.size(); ++axis) {
    const auto [least, most] = std::minmax_element(
        members_.begin(), members_.end(),
        [axis](const auto& a, const auto& b) { return a.objectives[axis] < b.objectives[axis]; });
    const double range = most->objectives[axis] - least->objectives[axis];
    for (std::size_t i = 0; i < members_.size(); ++i) {
      // The worst value gets a cell of its own, so the front keeps its ends.
      const double share =
          range > 0 ? (members_[i].objectives[axis] - least->objectives[axis]) / range : 0;
      cells[i] = cells[i] * (kDivisions + 1) + static_cast<std::size_t>(share * kDivisions);
    }
  }
  std::vector<std::size_t> sorted = cells;
  std::sort(sorted.begin(), sorted.end());
  for (std::size_t& cell : cells) {
    cell = std::lower_bound(sorted.begin(), sorted.end(), cell) - sorted.begin();
  }
  return cells;
}

void Repository::absorb(const std::vector<Solution>& population, Random& random) {
  for (const Solution& solution : population) {
    const auto is_as_good = [&](const Solution& member) { return covers(member, solution); };
    if (std::any_of(members_.begin(), members_.end(), is_as_good)) continue;
    const auto is_beaten = [&](const Solution& member) { return covers(solution, member); };
    members_.erase(std::remove_if(members_.begin(), members_.end(), is_beaten), members_.end());
    members_.push_back(solution);
  }

  std::vector<std::size_t> cell_of = cells();
  std::vector<double> crowds(members_.size());
  for (const std::size_t cell : cell_of) ++crowds[cell];
  const auto weigh = [&](const auto& weight_of) {
    appeals_.clear();
    for (const std::size_t cell : cell_of) appeals_.push_back(weight_of(crowds[cell]));
  };
  while (members_.size() > capacity_) {
    weigh([](double crowd) { return square(square(crowd - 1)) + 1e-9; });
    const std::size_t dropped = roulette(appeals_, random);
    --crowds[cell_of[dropped]];
    std::swap(members_[dropped], members_.back());
    std::swap(cell_of[dropped], cell_of.back());
    members_.pop_back();
    cell_of.pop_back();
  }
  weigh([](double crowd) { return 1 / square(crowd); });
}

}  // namespace navmend::pareto
