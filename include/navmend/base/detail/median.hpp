#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace navmend {

/// The middle value, or the upper of the middle two. There must be at least one.
template <class T>
T median_of(std::vector<T> values) {
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

}  // namespace navmend
