#pragma once

#include <cstdint>
#include <vector>

#include "learn/trees/grove.hpp"
#include "learn/trees/split_search.hpp"

namespace navmend::learn {

struct RowSpan {
  const std::uint32_t* first;
  std::size_t count;

  [[nodiscard]] const std::uint32_t* begin() const { return first; }
  [[nodiscard]] const std::uint32_t* end() const { return first + count; }
};

/// A tree's branches, and the rows that ended in each of its leaves.
struct GrownTree {
  Grove branches;
  std::vector<std::uint32_t> rows;
  std::vector<std::uint32_t> leaf_starts;  ///< In `rows`, with one more for the end.

  [[nodiscard]] std::size_t leaves() const { return branches.leaves(); }
  [[nodiscard]] RowSpan rows_of(std::size_t leaf) const {
    return {rows.data() + leaf_starts[leaf], leaf_starts[leaf + 1] - leaf_starts[leaf]};
  }
};

/// Recursive binary splitting (CART), for all five tree learners. It sorts `rows` into leaves, each
/// of which gets at least one with a weight. Large branches grow in parallel.
GrownTree grow_tree(const TreeTask& task, std::vector<std::uint32_t> rows, std::uint64_t seed);

/// 0, 1, 2 and so on.
std::vector<std::uint32_t> all_rows(std::size_t count);

}  // namespace navmend::learn
