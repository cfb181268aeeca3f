#include "learn/trees/grove.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "navmend/base/detail/payload.hpp"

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

// Some trees descend together, a level at a time and with no branch, so that their cache misses
// overlap. One that has arrived keeps reading the first node until the others have.
std::vector<std::uint32_t> Grove::find_leaves(const float* input) const {
  constexpr std::size_t kTreesAtOnce = 32;
  std::vector<std::uint32_t> leaves(trees());
  for (std::size_t first = 0; first < trees(); first += kTreesAtOnce) {
    const std::size_t count = std::min(kTreesAtOnce, trees() - first);
    std::array<Link, kTreesAtOnce> links;
    std::copy_n(&roots_[first], count, links.begin());
    for (Link all = nodes_.empty() ? -1 : 0; all >= 0;) {
      all = -1;
      for (std::size_t i = 0; i < count; ++i) {
        const Link arrived = links[i] < 0 ? -1 : 0;
        const Node& node = nodes_[links[i] & ~arrived];
        const Link child = node.children[input[node.cut.input] >= node.cut.threshold];
        links[i] = (links[i] & arrived) | (child & ~arrived);
        all &= links[i];
      }
    }
    for (std::size_t i = 0; i < count; ++i) leaves[first + i] = ~links[i];
  }
  return leaves;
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
