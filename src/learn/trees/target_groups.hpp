#pragma once

#include <cstddef>
#include <vector>

#include "navmend/learn/regressor.hpp"

namespace navmend::learn {

/// Neighbouring targets that share a sequence of boosted trees. A sequence per target, as
/// scikit-learn and XGBoost fit, is a group of one.
struct TargetGroup {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// Cuts each run of targets evenly, into as few groups of at most `group_size` as it takes.
std::vector<TargetGroup> group_targets(const Dataset& data, std::size_t group_size);

/// A group's columns, in rows that NaN fills up to `width`.
Matrix columns_of(MatrixView targets, const TargetGroup& group, std::size_t width);

}  // namespace navmend::learn
