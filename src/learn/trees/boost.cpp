// Gradient boosting (Friedman, 2001; the paper's section III-D), with the regularisation of
// XGBoost (Chen and Guestrin, 2016). A leaf holds a step for each target of its group.

#include <algorithm>
#include <cmath>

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

/// One tree. Its steps take 8 bits each, since later rounds correct what rounding leaves.
struct BoostRound {
  Grove branches;
  std::vector<float> scales;       ///< Per leaf.
  std::vector<std::int8_t> steps;  ///< A padded row per leaf, in units of its scale.

  void append(const BoostRound& other) {
    branches.append(other.branches);
    scales.insert(scales.end(), other.scales.begin(), other.scales.end());
    steps.insert(steps.end(), other.steps.begin(), other.steps.end());
  }
};

/// The model of one group of targets.
struct BoostedGroup {
  std::uint32_t targets = 0;
  std::vector<float> start;  ///< The paper's f0, padded.
  BoostRound rounds;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(targets, start, rounds.branches, rounds.scales, rounds.steps);
  }
};

class Boost final : public Regressor {
 public:
  explicit Boost(const Shape& shape) : Regressor(shape.method, shape.inputs, shape.outputs) {}

  void predict_row(const float* input, float* output, float* spread) const override {
    std::fill_n(spread, outputs(), 0);
    std::vector<Vote> votes;
    std::vector<float> sums;
    for (const BoostedGroup& group : groups) {
      const std::vector<std::uint32_t> leaves = group.rounds.branches.find_leaves(input);
      votes.resize(leaves.size());
      for (std::size_t i = 0; i < leaves.size(); ++i) {
        votes[i] = {leaves[i], group.rounds.scales[leaves[i]]};
        __builtin_prefetch(&group.rounds.steps[leaves[i] * group.start.size()]);
      }
      sums = group.start;
      add_steps(group.rounds.steps.data(), sums.size(), votes.data(), votes.size(), sums.data());
      output = std::copy_n(sums.begin(), group.targets, output);
    }
  }

  std::vector<BoostedGroup> groups;

 private:
  void write_fitted(PayloadWriter& archive) const override { archive(groups); }
};

/// The mean of |value|, or of its square, over the known values in every `stride`th row.
double mean_size(MatrixView matrix, std::size_t stride, bool squared) {
  double sum = 0;
  std::size_t known = 0;
  for (std::size_t row = 0; row < matrix.rows; row += stride) {
    for (std::size_t i = 0; i < matrix.columns; ++i) {
      const double value = matrix.row(row)[i];
      if (std::isnan(value)) continue;
      sum += squared ? value * value : std::abs(value);
      ++known;
    }
  }
  return sum / static_cast<double>(std::max<std::size_t>(known, 1));
}

/// Fits one group, a round at a time.
class Booster {
 public:
  /// The last `held_out` rows are never learnt from.
  Booster(const Features& features, const Matrix& targets, std::size_t held_out,
          const LearnerOptions& options, Random random)
      : features_(features),
        options_(options),
        random_(random),
        learnt_rows_(targets.rows() - held_out),
        projection_(targets.view().slice(0, learnt_rows_), options.target_components),
        residuals_(columns_of(targets.view(), {0, targets.columns()},
                              dense::padded(static_cast<int>(targets.columns())))),
        gradients_(targets.rows(), projection_.width()),
        weights_(targets.rows()),
        start_(known_means(learnt())) {
    subtract_from_rows(start_.data(), all_rows(targets.rows()).data(), targets.rows(), residuals_);
  }

  [[nodiscard]] const std::vector<float>& start() const { return start_; }

  BoostRound next_round() {
    const float limit = huber_limit();
    project_gradients(limit);
    for (std::size_t row = 0; row < learnt_rows_; ++row) {
      weights_[row] = static_cast<std::uint32_t>(random_.chance(options_.subsample));
    }
    GrownTree tree = grow_tree(
        {features_, gradients_.view(), weights_, options_, options_.reg_lambda, options_.gamma},
        all_rows(residuals_.rows()), random_.bits());
    BoostRound round;
    round.steps.reserve(tree.leaves() * residuals_.columns());
    for (std::size_t leaf = 0; leaf < tree.leaves(); ++leaf) step(tree.rows_of(leaf), limit, round);
    round.branches = std::move(tree.branches);
    return round;
  }

  [[nodiscard]] double held_out_loss() const {
    return mean_size(residuals_.view().slice(learnt_rows_, residuals_.rows() - learnt_rows_), 1,
                     options_.boost_loss == BoostLoss::kSquaredError);
  }

 private:
  [[nodiscard]] MatrixView learnt() const { return residuals_.view().slice(0, learnt_rows_); }

  /// Where the loss turns from square to linear. Beams that graze an edge are metres off whatever
  /// the model does, and would otherwise take up most of its splits.
  [[nodiscard]] float huber_limit() const {
    if (options_.boost_loss == BoostLoss::kSquaredError) return kInff;
    constexpr std::size_t kSampleRows = 512;
    constexpr double kShareOfMeanError = 1;
    const double limit =
        kShareOfMeanError * mean_size(learnt(), learnt_rows_ / kSampleRows + 1, false);
    return limit > 0 ? static_cast<float>(limit) : kInff;
  }

  void project_gradients(float limit) {
    parallel_blocks(learnt_rows_, [&](std::size_t first, std::size_t count) {
      Matrix clipped(count, residuals_.columns());
      clip_known(residuals_.row(first), clipped.values().size(), limit, clipped.row(0));
      projection_.apply(clipped.row(0), count, clipped.columns(), gradients_.row(first));
    });
  }

  /// Adds a leaf to the round: XGBoost's G / (H + lambda), with G shrunk towards zero by alpha.
  void step(RowSpan rows, float limit, BoostRound& round) {
    constexpr float kLargestStep = 127;
    const std::size_t width = residuals_.columns();
    values_.resize(width);
    totals_.resize(width);
    sum_known(residuals_.view(), rows.first, rows.count, weights_.data(), limit, values_.data(),
              totals_.data());
    float largest = 0;
    for (std::size_t i = 0; i < width; ++i) {
      const double shrunk = std::abs(values_[i]) - options_.reg_alpha;
      const double size = shrunk > 0 ? shrunk / (totals_[i] + options_.reg_lambda) : 0;
      values_[i] =
          std::copysign(static_cast<float>(size * options_.learning_rate.value_or(1)), values_[i]);
      largest = std::max(largest, std::abs(values_[i]));
    }
    const float scale = std::max(largest / kLargestStep, std::numeric_limits<float>::min());
    round.scales.push_back(scale);
    for (float& value : values_) {
      round.steps.push_back(static_cast<std::int8_t>(value / scale + std::copysign(0.5F, value)));
      value = scale * static_cast<float>(round.steps.back());
    }
    subtract_from_rows(values_.data(), rows.first, rows.count, residuals_);
  }

  const Features& features_;
  const LearnerOptions& options_;
  Random random_;
  std::size_t learnt_rows_;
  Projection projection_;
  Matrix residuals_;  ///< In padded rows.
  Matrix gradients_;  ///< Negative, and projected.
  std::vector<std::uint32_t> weights_;
  std::vector<float> start_;
  std::vector<float> values_;
  std::vector<float> totals_;
};

BoostedGroup fit_boosted_group(const Features& features, const Matrix& targets,
                               const LearnerOptions& options, Random random, Progress progress) {
  const double held_out_share = options.early_stopping_rounds > 0 ? options.validation_fraction : 0;
  const auto held_out =
      static_cast<std::size_t>(held_out_share * static_cast<double>(targets.rows()));
  Booster booster(features, targets, held_out, options, random);
  BoostedGroup group{static_cast<std::uint32_t>(targets.columns()), booster.start(), {}};

  std::vector<BoostRound> on_trial;  // The rounds since the best one.
  double best_loss = kInf;
  const int rounds = options.n_estimators.value_or(1);
  for (int round = 0; round < rounds; ++round) {
    on_trial.push_back(booster.next_round());
    progress.part(rounds).finish();
    if (const double loss = booster.held_out_loss(); held_out == 0 || loss < best_loss) {
      best_loss = loss;
      for (const BoostRound& kept : on_trial) group.rounds.append(kept);
      on_trial.clear();
    } else if (static_cast<int>(on_trial.size()) >= options.early_stopping_rounds) {
      break;
    }
  }
  return group;
}

}  // namespace

RegressorPtr fit_boost(const Shape& shape, const Dataset& data, const LearnerOptions& options,
                       Progress progress) {
  const Features features(data.inputs, options.max_bins);
  const std::vector<TargetGroup> groups = group_targets(data, options.group_size.value_or(1));
  auto model = std::make_unique<Boost>(shape);
  model->groups.resize(groups.size());
  parallel_each(groups.size(), [&](std::size_t index) {
    const TargetGroup& group = groups[index];
    model->groups[index] =
        fit_boosted_group(features, columns_of(data.targets, group, group.count), options,
                          Random(options.seed, index), progress.part(groups.size()));
  });
  return model;
}

RegressorPtr read_boost(const Shape& shape, PayloadReader& archive) {
  auto model = std::make_unique<Boost>(shape);
  archive(model->groups);
  std::size_t targets = 0;
  for (const BoostedGroup& group : model->groups) {
    targets += group.targets;
    require_stored(group.targets > 0 && targets <= shape.outputs, "too many targets");
    const auto& [branches, scales, steps] = group.rounds;
    branches.require_valid(shape.inputs);
    const std::size_t width = dense::padded(static_cast<int>(group.targets));
    require_stored(group.start.size() == width && all_moderate(group.start), "a broken start");
    require_stored(scales.size() == branches.leaves() && all_moderate(scales) &&
                       steps.size() == scales.size() * width,
                   "leaves that do not match its trees");
  }
  require_stored(targets == shape.outputs, "too few targets");
  return model;
}

}  // namespace navmend::learn
