#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "navmend/base/detail/options.hpp"

namespace navmend::learn {

/// The learners of Gellert et al. (2022). Model files store these numbers.
enum class Method : std::uint8_t { kTree, kBagging, kForest, kAdaBoost, kBoost, kKnn, kMeta };

/// Each method with its name, in the order of the enum.
const std::vector<std::pair<std::string, Method>>& methods();
const std::string& to_string(Method method);

enum class Splitter : std::uint8_t { kBest, kRandom };
enum class AdaBoostLoss : std::uint8_t { kLinear, kSquare, kExponential };
enum class BoostLoss : std::uint8_t { kHuber, kSquaredError };
enum class Metric : std::uint8_t { kEuclidean, kManhattan, kChebyshev, kMinkowski };

/// How many inputs a node's search looks at.
struct MaxFeatures {
  enum class Rule : std::uint8_t { kShare, kCount, kSqrt, kLog2 };

  Rule rule = Rule::kShare;
  double value = 1;

  /// From 1 to `inputs`.
  [[nodiscard]] std::size_t of(std::size_t inputs) const;
};

/// The options of all learners, by scikit-learn's and XGBoost's names; each ignores those that it
/// has no use for. An empty field takes the method's own default: see with_defaults().
struct LearnerOptions {
  std::uint64_t seed = 1;

  std::optional<int> n_estimators;
  std::optional<int> max_depth;
  std::optional<int> min_samples_split;
  int min_samples_leaf = 1;
  std::optional<MaxFeatures> max_features;
  Splitter splitter = Splitter::kBest;

  // The three approximations of the split search. 0 turns each off.
  int max_bins = 64;
  int max_split_rows = 1024;
  int target_components = 15;

  std::optional<double> learning_rate;
  std::optional<int> group_size;
  AdaBoostLoss adaboost_loss = AdaBoostLoss::kLinear;
  BoostLoss boost_loss = BoostLoss::kHuber;
  double subsample = 0.8;
  double reg_lambda = 1;
  double reg_alpha = 0;
  double gamma = 0;
  int early_stopping_rounds = 0;
  double validation_fraction = 0.1;

  int n_neighbors = 3;
  Metric metric = Metric::kMinkowski;
  double p = 2;

  int hidden_size = 12;
  int epochs = 850;
  int folds = 3;
};

void describe(LearnerOptions& options, OptionTable& table);

/// Fills the empty fields that the method has defaults for. Throws UsageError for a field outside
/// the range that describe() gives.
LearnerOptions with_defaults(Method method, LearnerOptions options);

}  // namespace navmend::learn
