#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "learn/features.hpp"

namespace navmend::learn {

/// The branches of any number of trees. Their leaves are only numbers, counted through all trees:
/// what a leaf holds is up to the learner.
class Grove {
 public:
  /// The index of a node, or ~leaf.
  using Link = std::int32_t;

  struct Node {
    Cut cut;
    Link children[2] = {};

    template <class Archive>
    void serialize(Archive& archive) {
      archive(cut.input, cut.threshold, children[0], children[1]);
    }
  };

  Grove() = default;

  /// One tree. Its root comes first, and each node before its children; no nodes make one leaf.
  explicit Grove(std::vector<Node> nodes);

  void append(const Grove& other);

  [[nodiscard]] std::size_t trees() const { return roots_.size(); }
  [[nodiscard]] std::size_t leaves() const { return nodes_.size() + trees(); }
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }

  /// The leaf of each tree that a row ends in.
  [[nodiscard]] std::vector<std::uint32_t> find_leaves(const float* input) const;

  /// For what was loaded: throws Error unless find_leaves() is safe for rows of this width.
  void require_valid(std::size_t inputs) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(roots_, nodes_);
  }

 private:
  std::vector<Link> roots_;
  std::vector<Node> nodes_;
};

}  // namespace navmend::learn
