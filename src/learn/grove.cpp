#include "learn/grove.hpp"

#include <limits>
#include <numeric>

#include "navmend/base/payload.hpp"

namespace navmend::learn {

Grove::Grove(std::vector<Node> nodes) : roots_{nodes.empty() ? ~0 : 0}, nodes_(std::move(nodes)) {}

void Grove::append(const Grove& other) {
  if (leaves() + other.leaves() > std::numeric_limits<Link>::max()) {
    throw UsageError("the trees have too many leaves", "lower n_estimators or max_depth");
  }
  const auto moved = [first_node = static_cast<Link>(nodes_.size()),
                      first_leaf = static_cast<Link>(leaves())](Link link) {
    return link >= 0 ? link + first_node : link - first_leaf;
  };
  for (const Link root : other.roots_) roots_.push_back(moved(root));
  for (const Node& node : other.nodes_) {
    nodes_.push_back({node.cut, {moved(node.children[0]), moved(node.children[1])}});
  }
}

// All trees descend together, a level at a time, so that their cache misses overlap.
std::vector<std::uint32_t> Grove::find_leaves(const float* input) const {
  std::vector<Link> links = roots_;
  std::vector<std::uint32_t> descending(trees());
  std::size_t count = 0;
  for (std::uint32_t tree = 0; tree < trees(); ++tree) {
    descending[count] = tree;
    count += static_cast<std::size_t>(links[tree] >= 0);
  }
  while (count > 0) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t tree = descending[i];
      const Node& node = nodes_[links[tree]];
      const Link next = node.children[input[node.cut.input] >= node.cut.threshold];
      links[tree] = next;
      descending[kept] = tree;
      kept += static_cast<std::size_t>(next >= 0);
    }
    count = kept;
  }
  for (std::size_t tree = 0; tree < trees(); ++tree) descending[tree] = ~links[tree];
  return descending;
}

void Grove::require_valid(std::size_t inputs) const {
  // Each node and leaf has one parent, so that no walk loops and all walks together are short.
  std::vector<bool> has_parent(nodes_.size() + leaves());
  const auto adopt = [&](Link link) {
    const std::size_t index = link >= 0 ? link : nodes_.size() + ~link;
    require_stored(index < (link >= 0 ? nodes_.size() : has_parent.size()) && !has_parent[index],
                   "a tree with a broken branch");
    has_parent[index] = true;
  };
  require_stored(!roots_.empty(), "no trees");
  for (const Link root : roots_) adopt(root);
  for (const Node& node : nodes_) {
    require_stored(node.cut.input < inputs, "a tree that reads an input that does not exist");
    for (const Link child : node.children) adopt(child);
  }
}

}  // namespace navmend::learn
