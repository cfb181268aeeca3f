#include "learn/trees/tree_grower.hpp"

#include <numeric>

#include "learn/tasks.hpp"

namespace navmend::learn {
namespace {

/// A node owns a range of the rows, and is stored at the index where it parts them. No two nodes
/// share that, so branches can grow on any threads and still make the same tree.
class TreeGrower {
 public:
  TreeGrower(const TreeTask& task, std::vector<std::uint32_t> rows, std::uint64_t seed)
      : task_(task),
        seed_(seed),
        rows_(std::move(rows)),
        spare_(rows_.size()),
        placed_(rows_.size()) {}

  GrownTree grow() && {
    const Grove::Link root = grow_apart(0, rows_.size(), 0);
    GrownTree tree;
    std::vector<Grove::Node> nodes;
    renumber(root, nodes, tree.leaf_starts);
    tree.leaf_starts.push_back(rows_.size());
    tree.branches = Grove(std::move(nodes));
    tree.rows = std::move(rows_);
    return tree;
  }

 private:
  /// Below this many rows on a side, a task of its own costs more than it gains.
  static constexpr std::size_t kLeastTaskRows = 512;

  /// With a search of its own, whose random numbers follow from the node's place.
  Grove::Link grow_apart(std::size_t begin, std::size_t end, int depth) {
    SplitSearch search(task_, Random(seed_, begin << 32 | end).bits());
    return grow_node(search, begin, end, depth);
  }

  /// Returns the node's index in `placed_`, or ~begin for a leaf.
  Grove::Link grow_node(SplitSearch& search, std::size_t begin, std::size_t end, int depth) {
    const std::size_t count = end - begin;
    const std::optional<Cut> cut = depth < task_.options.max_depth && count > 1
                                       ? search.find(&rows_[begin], count)
                                       : std::nullopt;
    if (!cut) return ~static_cast<Grove::Link>(begin);
    const std::size_t middle =
        begin + task_.features.partition(*cut, &rows_[begin], count, &spare_[begin]);
    Grove::Node& node = placed_[middle];
    node.cut = *cut;
    const bool in_parallel = std::min(middle - begin, end - middle) >= kLeastTaskRows &&
                             depth + 1 < task_.options.max_depth;
    const auto grow_side = [&](std::size_t side) {
      node.children[side] = side == 0     ? grow_node(search, begin, middle, depth + 1)
                            : in_parallel ? grow_apart(middle, end, depth + 1)
                                          : grow_node(search, middle, end, depth + 1);
    };
    if (in_parallel) {
      parallel_each(2, grow_side);
    } else {
      grow_side(0);
      grow_side(1);
    }
    return static_cast<Grove::Link>(middle);
  }

  /// Lists the nodes depth first, and the leaves from left to right.
  Grove::Link renumber(Grove::Link link, std::vector<Grove::Node>& nodes,
                       std::vector<std::uint32_t>& leaf_starts) const {
    if (link < 0) {
      leaf_starts.push_back(~link);
      return ~static_cast<Grove::Link>(leaf_starts.size() - 1);
    }
    const std::size_t index = nodes.size();
    nodes.push_back(placed_[link]);
    for (const int side : {0, 1}) {
      const Grove::Link child = renumber(placed_[link].children[side], nodes, leaf_starts);
      nodes[index].children[side] = child;
    }
    return static_cast<Grove::Link>(index);
  }

  const TreeTask& task_;
  std::uint64_t seed_;
  std::vector<std::uint32_t> rows_;
  std::vector<std::uint32_t> spare_;
  std::vector<Grove::Node> placed_;
};

}  // namespace

GrownTree grow_tree(const TreeTask& task, std::vector<std::uint32_t> rows, std::uint64_t seed) {
  return TreeGrower(task, std::move(rows), seed).grow();
}

std::vector<std::uint32_t> all_rows(std::size_t count) {
  std::vector<std::uint32_t> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

}  // namespace navmend::learn
