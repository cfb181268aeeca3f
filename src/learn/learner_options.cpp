#include "navmend/learn/detail/learner_options.hpp"

#include <algorithm>
#include <cmath>

#include "learn/learners.hpp"
#include "learn/trees/split_kernel.hpp"
#include "navmend/base/detail/text.hpp"
#include "navmend/base/error.hpp"

namespace navmend::learn {
namespace {

constexpr int kMostTreeDepth = 1000;  ///< The grower recurses once per level.
constexpr int kMostEstimators = 10'000;

/// As in scikit-learn, "1" is one input and "1.0" is all of them.
MaxFeatures parse_max_features(std::string_view text) {
  const std::string word = to_lower(trim(text));
  if (word == "sqrt") return {MaxFeatures::Rule::kSqrt};
  if (word == "log2") return {MaxFeatures::Rule::kLog2};
  if (word == "all" || word == "none") return {};
  const double value = parse_number(word).value_or(0);
  if (value > 0 && value <= 1 && word != "1") return {MaxFeatures::Rule::kShare, value};
  if (value >= 1 && value == std::floor(value)) return {MaxFeatures::Rule::kCount, value};
  throw UsageError("expected sqrt, log2, all, a count, or a share such as 0.25");
}

void describe_trees(LearnerOptions& options, OptionTable& table) {
  table.add("n_estimators", options.n_estimators, "Trees, or rounds of boosting")
      .within(1, kMostEstimators);
  table.add("max_depth", options.max_depth, "Levels of a tree").within(1, kMostTreeDepth);
  table.add("min_samples_split", options.min_samples_split, "A node with fewer rows is a leaf")
      .at_least(2);
  table.add("min_samples_leaf", options.min_samples_leaf, "The fewest rows in a leaf").at_least(1);
  table.add_custom(
      "max_features", "Inputs tried per node: sqrt, log2, all, a count or a share", {},
      [&options](std::string_view text) { options.max_features = parse_max_features(text); });
  table.add_choice("splitter", options.splitter,
                   {{"best", Splitter::kBest}, {"random", Splitter::kRandom}},
                   "Try every threshold of an input, or a random one");
  table.add("max_bins", options.max_bins, "Bins per input; 0 tries every value")
      .within(0, kMostBins);
  table.add("max_split_rows", options.max_split_rows, "Rows sampled per node; 0 takes all")
      .at_least(0);
  table
      .add("target_components", options.target_components,
           "Principal components that splits are judged on; 0 takes the targets as they are")
      .within(0, kMostComponents);
}

void describe_boosting(LearnerOptions& options, OptionTable& table) {
  table.add("learning_rate", options.learning_rate, "Shrinks each round of boosting")
      .positive()
      .within(0, 2);
  table.add("group_size", options.group_size, "Neighbouring targets that share boosted trees")
      .at_least(1);
  table.add_choice("loss", options.adaboost_loss,
                   {{"linear", AdaBoostLoss::kLinear},
                    {"square", AdaBoostLoss::kSquare},
                    {"exponential", AdaBoostLoss::kExponential}},
                   "adaboost: the loss that weights the rows");
  table.add_choice("loss", options.boost_loss,
                   {{"huber", BoostLoss::kHuber}, {"squared_error", BoostLoss::kSquaredError}},
                   "boost: the loss to descend");
  table.add("subsample", options.subsample, "boost: the share of rows in each round")
      .positive()
      .within(0, 1);
  table.add("reg_lambda", options.reg_lambda, "boost: L2 penalty on leaf values").within(0, 1e9);
  table.add("reg_alpha", options.reg_alpha, "boost: L1 penalty on leaf values").within(0, 1e9);
  table.add("gamma", options.gamma, "boost: the gain that a split must exceed").at_least(0);
  table
      .add("early_stopping_rounds", options.early_stopping_rounds,
           "boost: stop after this many rounds without gain on the last rows; 0 never stops")
      .at_least(0);
  table
      .add("validation_fraction", options.validation_fraction,
           "boost: the share of rows that early stopping holds out")
      .positive()
      .within(0, 0.5);
}

/// The defaults that differ between the tree learners.
}  // namespace

std::size_t MaxFeatures::of(std::size_t inputs) const {
  const auto all = static_cast<double>(inputs);
  double count = value;
  if (rule == Rule::kShare) count = value * all;
  if (rule == Rule::kSqrt) count = std::sqrt(all);
  if (rule == Rule::kLog2) count = std::ilogb(all);
  return count >= 1 ? static_cast<std::size_t>(std::min(count, all)) : 1;
}

void describe(LearnerOptions& options, OptionTable& table) {
  table.add("seed", options.seed, "Seeds the learner").flag("N");
  describe_trees(options, table);
  describe_boosting(options, table);
  table.add("n_neighbors", options.n_neighbors, "knn: rows to average").within(1, 1000);
  table.add_choice("metric", options.metric,
                   {{"euclidean", Metric::kEuclidean},
                    {"manhattan", Metric::kManhattan},
                    {"chebyshev", Metric::kChebyshev},
                    {"minkowski", Metric::kMinkowski}},
                   "knn: the distance");
  table.add("p", options.p, "knn: the power of the Minkowski distance").within(1, 10);
  table.add("hidden_size", options.hidden_size, "meta: hidden neurons").within(1, 256);
  table.add("epochs", options.epochs, "meta: passes of the network's training").within(1, 100'000);
  table.add("folds", options.folds, "meta: blocks of rows for out-of-fold predictions")
      .within(2, 20);
}

LearnerOptions with_defaults(Method method, LearnerOptions options) {
  const Learner::Defaults& defaults = learner_of(method).defaults;
  if (!options.n_estimators) options.n_estimators = defaults.n_estimators;
  if (!options.max_depth) options.max_depth = defaults.max_depth;
  if (!options.min_samples_split) options.min_samples_split = defaults.min_samples_split;
  if (!options.max_features) options.max_features = defaults.max_features;
  if (!options.learning_rate) options.learning_rate = defaults.learning_rate;
  if (!options.group_size) options.group_size = defaults.group_size;

  // Fields that were set in C++ have not been through the table's checks yet.
  LearnerOptions checked = options;
  OptionTable table;
  describe(checked, table);
  for (const Option& option : table.options()) {
    if (!std::isfinite(option.low) || option.default_text.empty()) continue;
    table.set(option.name, option.default_text);
  }
  if (options.max_bins == 1) throw UsageError("max_bins is '1': one bin leaves nothing to split");
  if (options.max_split_rows == 1) {
    throw UsageError("max_split_rows is '1': one row leaves nothing to split");
  }
  return options;
}

}  // namespace navmend::learn
