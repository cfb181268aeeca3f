// AdaBoost.R2 (Drucker, 1997), the paper's section III-D.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "learn/learners.hpp"
#include "learn/networks/dense.hpp"
#include "learn/projection.hpp"
#include "learn/trees/leaf_kernel.hpp"
#include "learn/trees/target_groups.hpp"
#include "learn/trees/tree_grower.hpp"
#include "navmend/base/detail/payload.hpp"
#include "navmend/core/detail/numbers.hpp"

namespace navmend::learn {
namespace {

/// The trees of one group of targets.
struct Committee {
  std::uint32_t targets = 0;
  Grove grove;
  std::vector<float> confidences;  ///< Per tree: log(1 / beta).
  std::vector<float> leaf_values;  ///< In padded rows.

  [[nodiscard]] std::size_t width() const { return dense::padded(static_cast<int>(targets)); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(targets, grove, confidences, leaf_values);
  }
};

class AdaBoost final : public Regressor {
 public:
  explicit AdaBoost(const Shape& shape) : Regressor(shape.method, shape.inputs, shape.outputs) {}

  void predict_row(const float* input, float* output, float* spread) const override {
    std::fill_n(spread, outputs(), 0);
    std::vector<Vote> votes;
    std::vector<float> medians;
    for (const Committee& committee : committees) {
      const std::vector<std::uint32_t> leaves = committee.grove.find_leaves(input);
      votes.resize(leaves.size());
      for (std::size_t i = 0; i < leaves.size(); ++i) {
        votes[i] = {leaves[i], committee.confidences[i]};
      }
      medians.resize(committee.width());
      weighted_medians(committee.leaf_values.data(), medians.size(), votes.data(), votes.size(),
                       medians.data());
      output = std::copy_n(medians.begin(), committee.targets, output);
    }
  }

  std::vector<Committee> committees;

 private:
  void write_fitted(PayloadWriter& archive) const override { archive(committees); }
};

/// How often each row is drawn, in as many draws as there are rows.
std::vector<std::uint32_t> draw_by_weight(const std::vector<double>& weights, Random& random) {
  // Sums of exponential steps are sorted uniform numbers, which spares a search per draw.
  std::vector<float> steps(weights.size() + 1);
  for (float& step : steps) step = static_cast<float>(-std::log(1 - random.uniform()));
  const double scale = std::accumulate(steps.begin(), steps.end(), 0.0) /
                       std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<std::uint32_t> draws(weights.size());
  std::size_t row = 0;
  double room = weights[0] * scale;
  for (std::size_t draw = 0; draw < weights.size(); ++draw) {
    room -= steps[draw];
    while (room <= 0 && row + 1 < weights.size()) room += weights[++row] * scale;
    ++draws[row];
  }
  return draws;
}

/// The mean of each leaf's drawn rows, or `overall` where they do not know a target.
Matrix leaf_means(const GrownTree& tree, MatrixView targets,
                  const std::vector<std::uint32_t>& draws, const std::vector<float>& overall) {
  Matrix means(tree.leaves(), targets.columns);
  std::vector<float> totals(targets.columns);
  for (std::size_t leaf = 0; leaf < tree.leaves(); ++leaf) {
    const RowSpan rows = tree.rows_of(leaf);
    float* mean = means.row(leaf);
    sum_known(targets, rows.first, rows.count, draws.data(), kInff, mean, totals.data());
    for (std::size_t i = 0; i < targets.columns; ++i) {
      mean[i] = totals[i] > 0 ? std::clamp(mean[i] / totals[i], -kLargestValue, kLargestValue)
                              : overall[i];
    }
  }
  return means;
}

/// Each row's loss from 0 to 1, from its mean absolute error over the largest one.
std::vector<float> row_losses(const GrownTree& tree, MatrixView targets, std::size_t columns,
                              const Matrix& means, AdaBoostLoss kind) {
  std::vector<float> losses(targets.rows);
  float largest = std::numeric_limits<float>::min();
  for (std::size_t leaf = 0; leaf < tree.leaves(); ++leaf) {
    const float* mean = means.row(leaf);
    for (const std::uint32_t row : tree.rows_of(leaf)) {
      float sum = 0;
      int known = 0;
      for (std::size_t i = 0; i < columns; ++i) {
        if (std::isnan(targets.row(row)[i])) continue;
        sum += std::abs(targets.row(row)[i] - mean[i]);
        ++known;
      }
      losses[row] = sum / static_cast<float>(std::max(known, 1));
      largest = std::max(largest, losses[row]);
    }
  }
  for (float& loss : losses) {
    loss /= largest;
    if (kind == AdaBoostLoss::kSquare) loss *= loss;
    if (kind == AdaBoostLoss::kExponential) loss = static_cast<float>(1 - std::exp(-double{loss}));
  }
  return losses;
}

Committee fit_committee(const Features& features, MatrixView all_targets, const TargetGroup& group,
                        const LearnerOptions& options, Random random, Progress progress) {
  Committee committee;
  committee.targets = group.count;
  const Matrix own = columns_of(all_targets, group, group.count);
  const Matrix projected =
      Projection(own.view(), options.target_components).apply_centered(own.view());
  const Matrix targets = columns_of(own.view(), {0, group.count}, committee.width());
  const std::vector<float> overall = known_means(targets.view());

  std::vector<double> weights(targets.rows(), 1);
  for (int round = 0; round < options.n_estimators; ++round) {
    const std::vector<std::uint32_t> draws = draw_by_weight(weights, random);
    const GrownTree tree = grow_tree({features, projected.view(), draws, options},
                                     all_rows(targets.rows()), random.bits());
    const Matrix means = leaf_means(tree, targets.view(), draws, overall);
    const std::vector<float> losses =
        row_losses(tree, targets.view(), group.count, means, options.adaboost_loss);
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    const double loss =
        std::inner_product(weights.begin(), weights.end(), losses.begin(), 0.0) / total;

    // A tree no better than chance ends the boosting, and so does a perfect one.
    if (loss >= 0.5 && round > 0) break;
    const bool is_last = loss >= 0.5 || loss <= 0;
    const auto confidence = static_cast<float>(
        is_last ? 1 : options.learning_rate.value_or(1) * std::log((1 - loss) / loss));
    committee.grove.append(tree.branches);
    committee.confidences.push_back(confidence);
    committee.leaf_values.insert(committee.leaf_values.end(), means.values().begin(),
                                 means.values().end());
    if (is_last) break;
    // The paper's step 8: times beta^(1 - loss). Rounding to float hides the last bit of exp(),
    // which differs between C libraries.
    for (std::size_t row = 0; row < weights.size(); ++row) {
      weights[row] *= static_cast<float>(std::exp(double{confidence} * (losses[row] - 1))) / total;
    }
    progress.part(options.n_estimators.value_or(1)).finish();
  }
  return committee;
}

}  // namespace

RegressorPtr fit_adaboost(const Shape& shape, const Dataset& data, const LearnerOptions& options,
                          Progress progress) {
  const Features features(data.inputs, options.max_bins);
  const std::vector<TargetGroup> groups = group_targets(data, options.group_size.value_or(1));
  auto model = std::make_unique<AdaBoost>(shape);
  model->committees.resize(groups.size());
  parallel_each(groups.size(), [&](std::size_t index) {
    model->committees[index] =
        fit_committee(features, data.targets, groups[index], options, Random(options.seed, index),
                      progress.part(groups.size()));
  });
  return model;
}

RegressorPtr read_adaboost(const Shape& shape, PayloadReader& archive) {
  auto model = std::make_unique<AdaBoost>(shape);
  archive(model->committees);
  std::size_t targets = 0;
  for (const Committee& committee : model->committees) {
    targets += committee.targets;
    require_stored(committee.targets > 0 && targets <= shape.outputs, "too many targets");
    committee.grove.require_valid(shape.inputs);
    const std::vector<float>& confidences = committee.confidences;
    require_stored(confidences.size() == committee.grove.trees() && all_moderate(confidences) &&
                       *std::min_element(confidences.begin(), confidences.end()) >= 0,
                   "broken weights for its trees");
    require_stored(committee.leaf_values.size() == committee.grove.leaves() * committee.width() &&
                       all_moderate(committee.leaf_values),
                   "leaves that do not match its trees");
  }
  require_stored(targets == shape.outputs, "too few targets");
  return model;
}

}  // namespace navmend::learn
