#include "learn/trees/target_groups.hpp"

#include <algorithm>

#include "navmend/core/detail/numbers.hpp"

namespace navmend::learn {

std::vector<TargetGroup> group_targets(const Dataset& data, std::size_t group_size) {
  std::vector<TargetGroup> groups;
  std::size_t first = 0;
  for (const std::size_t run :
       data.target_runs.empty() ? std::vector{data.targets.columns} : data.target_runs) {
    const std::size_t parts = (run + group_size - 1) / group_size;
    for (std::size_t part = 0; part < parts; ++part) {
      groups.push_back({first, (part + 1) * run / parts - part * run / parts});
      first += groups.back().count;
    }
  }
  return groups;
}

Matrix columns_of(MatrixView targets, const TargetGroup& group, std::size_t width) {
  Matrix columns(targets.rows, width);
  for (std::size_t row = 0; row < targets.rows; ++row) {
    float* padding = std::copy_n(targets.row(row) + group.first, group.count, columns.row(row));
    std::fill_n(padding, width - group.count, kNaNf);
  }
  return columns;
}

}  // namespace navmend::learn
