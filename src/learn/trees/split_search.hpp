#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "learn/features.hpp"
#include "learn/trees/split_kernel.hpp"
#include "navmend/base/detail/random.hpp"
#include "navmend/learn/detail/learner_options.hpp"

namespace navmend::learn {

/// What one tree is to learn.
struct TreeTask {
  const Features& features;
  MatrixView targets;  ///< From a Projection.
  /// How often each row of the features counts. One with 0 is only sorted into its leaf.
  const std::vector<std::uint32_t>& weights;
  const LearnerOptions& options;  ///< From with_defaults().
  double l2_penalty = 0;          ///< XGBoost's lambda,
  double least_gain = 0;          ///< and its gamma.
};

/// Finds the cut that lowers a node's residual sum of squares most (the paper's eq. 4), summed over
/// the targets. Among equals it takes the widest gap, which new rows are least likely to fall in.
/// Holds working memory and random numbers, so each thread needs its own.
class SplitSearch {
 public:
  SplitSearch(const TreeTask& task, std::uint64_t seed);

  /// Empty if the node is to be a leaf.
  std::optional<Cut> find(const std::uint32_t* rows, std::size_t count);

 private:
  struct Candidate {
    Cut cut;
    double gain = 0;  ///< 0 for no cut.
    float gap = 0;
  };

  bool sample(const std::uint32_t* rows, std::size_t count);
  void draw_inputs(std::size_t first, std::size_t count);
  [[nodiscard]] double gain_factor(double left_weight) const;

  bool prepare_kernel();
  Candidate search_kernel(std::size_t first, std::size_t count);

  bool prepare_exact();
  Candidate search_exact(std::size_t first, std::size_t count);
  void search_input(std::size_t input, Candidate& best);

  const TreeTask& task_;
  Random random_;
  std::vector<std::uint32_t> inputs_;  ///< A permutation; a node tries them from the front.

  // The node's sample.
  std::vector<std::uint32_t> rows_;
  std::vector<std::uint32_t> weights_;
  std::uint32_t total_weight_ = 0;
  double thinning_ = 1;  ///< The node's weight over the sample's.

  std::unique_ptr<KernelNode> kernel_;
  std::vector<const std::uint8_t*> columns_;
  float kernel_scale_ = 0;

  std::vector<double> deviations_;  ///< Of each sampled row from the mean, times its weight.
  std::vector<std::pair<float, std::uint32_t>> levels_;  ///< With the index in the sample.
};

}  // namespace navmend::learn
