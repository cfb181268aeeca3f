// The learners that average their trees: one tree, bagging (the paper's eq. 11), and the random
// forest, which is bagging with fewer inputs tried per node.

#include <algorithm>

#include "learn/learners.hpp"
#include "learn/projection.hpp"
#include "learn/trees/target_table.hpp"
#include "learn/trees/tree_grower.hpp"
#include "navmend/base/detail/payload.hpp"

namespace navmend::learn {
namespace {

/// Deep trees have nearly a leaf per training row, so leaves hold no values. They vote for rows of
/// one table that all trees share.
class Forest final : public Regressor {
 public:
  explicit Forest(const Shape& shape) : Regressor(shape.method, shape.inputs, shape.outputs) {}

  void predict_row(const float* input, float* output, float* spread) const override {
    thread_local std::vector<Vote> votes;  // Allocating takes as long as a tree's descent.
    votes.clear();
    for (const std::uint32_t leaf : grove.find_leaves(input)) {
      for (const Vote* vote = leaves.begin(leaf); vote != leaves.end(leaf); ++vote) {
        votes.push_back(*vote);
      }
    }
    table.blend(votes, output, spread);
  }

  Grove grove;
  Ballots leaves;
  TargetTable table;

 private:
  void write_fitted(PayloadWriter& archive) const override {
    archive(grove, leaves.starts, leaves.votes, table);
  }
};

/// A tree whose leaves vote for their training rows, with weights that add up to 1.
struct VotingTree {
  Grove branches;
  Ballots leaves;
};

VotingTree grow_voting_tree(const Features& features, MatrixView targets,
                            const LearnerOptions& options, bool bootstrap, Random random) {
  std::vector<std::uint32_t> weights(features.rows(), bootstrap ? 0 : 1);
  for (std::size_t i = 0; bootstrap && i < weights.size(); ++i) {
    ++weights[random.below(weights.size())];
  }
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < weights.size(); ++row) {
    if (weights[row] > 0) rows.push_back(row);
  }
  GrownTree grown =
      grow_tree({features, targets, weights, options}, std::move(rows), random.bits());

  VotingTree tree;
  tree.leaves.votes.reserve(grown.rows.size());
  for (std::size_t index = 0; index < grown.leaves(); ++index) {
    const RowSpan leaf = grown.rows_of(index);
    float total = 0;
    for (const std::uint32_t row : leaf) total += static_cast<float>(weights[row]);
    for (const std::uint32_t row : leaf) {
      tree.leaves.votes.push_back({row, static_cast<float>(weights[row]) / total});
    }
    tree.leaves.close();
  }
  tree.branches = std::move(grown.branches);
  return tree;
}

/// Joins the trees, and keeps only the rows of targets that they need. A leaf with more than
/// `most_votes` rows gets a row of its own, their mean.
void join_trees(std::vector<VotingTree> trees, const TargetTable& targets,
                std::ptrdiff_t most_votes, Forest& forest) {
  constexpr std::uint32_t kUnused = ~0U;
  std::vector<std::uint32_t> table_rows(targets.rows(), kUnused);
  Ballots recipes;
  const auto add_table_row = [&recipes](const Vote* begin, const Vote* end) {
    recipes.votes.insert(recipes.votes.end(), begin, end);
    recipes.close();
    return static_cast<std::uint32_t>(recipes.size() - 1);
  };
  for (VotingTree& tree : trees) {
    forest.grove.append(tree.branches);
    for (std::size_t leaf = 0; leaf < tree.leaves.size(); ++leaf) {
      const Vote* begin = tree.leaves.begin(leaf);
      const Vote* end = tree.leaves.end(leaf);
      if (end - begin > most_votes) {
        forest.leaves.votes.push_back({add_table_row(begin, end), 1});
      } else {
        for (const Vote* vote = begin; vote != end; ++vote) {
          std::uint32_t& row = table_rows[vote->row];
          if (row == kUnused) row = add_table_row(vote, vote + 1);
          forest.leaves.votes.push_back({row, vote->weight});
        }
      }
      forest.leaves.close();
    }
    tree = {};
  }
  forest.table = targets.blended(recipes);
}

}  // namespace

RegressorPtr fit_forest(const Shape& shape, const Dataset& data, const LearnerOptions& options,
                        Progress progress) {
  // Each of the three has serial parts, which the others fill.
  std::unique_ptr<Features> features;
  Matrix targets;
  TargetTable table;
  parallel_each(3, [&](std::size_t task) {
    if (task == 0) features = std::make_unique<Features>(data.inputs, options.max_bins);
    if (task == 1) table = TargetTable(data.targets);
    if (task == 2) {
      targets = Projection(data.targets, options.target_components).apply_centered(data.targets);
    }
  });

  const bool is_ensemble = shape.method != Method::kTree;
  std::vector<VotingTree> trees(is_ensemble ? options.n_estimators.value_or(1) : 1);
  parallel_each(trees.size(), [&](std::size_t index) {
    trees[index] = grow_voting_tree(*features, targets.view(), options, is_ensemble,
                                    Random(options.seed, index));
    progress.part(trees.size()).finish();
  });

  // Sharing rows saves more the more trees there are; each vote costs time in predicting.
  constexpr std::size_t kMostVotes = 8;
  const auto most_votes = static_cast<std::ptrdiff_t>(std::min(trees.size(), kMostVotes));
  auto forest = std::make_unique<Forest>(shape);
  join_trees(std::move(trees), table, most_votes, *forest);
  return forest;
}

RegressorPtr read_forest(const Shape& shape, PayloadReader& archive) {
  auto forest = std::make_unique<Forest>(shape);
  const auto& [votes, starts] = forest->leaves;
  archive(forest->grove, forest->leaves.starts, forest->leaves.votes, forest->table);
  forest->grove.require_valid(shape.inputs);
  forest->table.require_valid(shape.outputs);
  require_stored(starts.size() == forest->grove.leaves() + 1 && starts.back() == votes.size() &&
                     std::is_sorted(starts.begin(), starts.end()),
                 "leaves that do not match its trees");
  const std::size_t rows = forest->table.rows();
  for (const Vote& vote : votes) {
    require_stored(vote.row < rows && vote.weight > 0 && vote.weight <= 1, "a broken leaf");
  }
  return forest;
}

}  // namespace navmend::learn
