#include "navmend/track/detail/training.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include "navmend/base/detail/random.hpp"
#include "navmend/base/error.hpp"
#include "track/model_state.hpp"
#include "track/paper/committee.hpp"

namespace navmend::track {
namespace {

constexpr int kLearnerCount = kLearners.size();
using Weights = Eigen::Matrix<double, kLearnerCount, 1>;
using Quadratic = Eigen::Matrix<double, kLearnerCount, kLearnerCount>;

/// A part of the history, as the series of its axes.
struct Series {
  learn::Stretches level;
  learn::Stretches vertical;  ///< Empty if it is flat.
};

/// The moves whose index `takes`. No window spans the ends of a stretch, so none that is learnt
/// from shares a move with one that is held out.
template <class Takes>
Series series_of(const MoveHistory& move_history, const Shape& shape, Takes takes) {
  Series series;
  std::array<std::vector<double>, 3> axes;
  bool climbs = false;
  const auto end_stretch = [&] {
    if (static_cast<int>(axes[0].size()) >= shape.history - 1 + shape.horizon) {
      series.level.insert(series.level.end(), {axes[0], axes[1]});
      series.vertical.push_back(axes[2]);
    }
    axes = {};
  };
  for (std::size_t i = 0; i < move_history.moves().size(); ++i) {
    const Move& move = move_history.moves()[i];
    climbs = climbs || move.way_m[2] != 0;
    if (!move.follows_last || !takes(i)) end_stretch();
    if (!takes(i)) continue;
    for (int axis = 0; axis < 3; ++axis) axes[axis].push_back(move.way_m[axis]);
  }
  end_stretch();
  if (!climbs) series.vertical.clear();
  return series;
}

void require_examples(const Series& series, const Shape& shape) {
  constexpr std::size_t kLeastExamples = 30;
  std::size_t examples = 0;
  for (const auto& stretch : series.level)
    examples += stretch.size() + 2 - shape.history - shape.horizon;
  if (examples / 2 >= kLeastExamples) return;
  throw Error(fmt::format("too few poses to train {}: it has {} to learn from, with {} before and "
                          "{} after them and no hole, and needs {}",
                          to_string(shape.method), examples / 2, shape.history - 1, shape.horizon,
                          kLeastExamples),
              "record a longer drive, or use --method auto, which needs no training");
}

Committee::Member fit_member(Method method, const Series& series, const Shape& shape,
                             const TrainOptions& options, learn::Progress progress) {
  const auto fitted = [&](const learn::Stretches& stretches) {
    auto learner = stretches.empty() ? nullptr : AxisLearner::make(method, shape);
    if (learner) learner->fit(stretches, options, progress.part(series.vertical.empty() ? 1 : 2));
    return learner;
  };
  return {method, 1, fitted(series.level), fitted(series.vertical)};
}

Model model_of(const Shape& shape, std::vector<Committee::Member> members) {
  return ModelState(shape, std::make_unique<Committee>(shape, std::move(members))).pack();
}

Weights normalized(const double* variables) {
  const Weights weights = Weights::Map(variables).array() + 1e-12;
  return weights / weights.sum();
}

}  // namespace

void describe(TrainOptions& options, OptionTable& table) {
  table.add_choice("optimizer", options.optimizer,
                   named<pareto::Optimizer>(pareto::kOptimizerNames),
                   "mmp: finds the weightings with the least bias and variance");
  table.add_choice("selector", options.selector, named<pareto::Selector>(pareto::kSelectorNames),
                   "mmp: picks one of them");
  table.add("folds", options.folds, "mmp: blocks of the cross-validation")
      .within(2, TrainOptions::kMostFolds);
  table.add("hidden_units", options.hidden_units, "Of a track network, or of each reservoir")
      .within(1, TrainOptions::kMostUnits);
  table.add("reservoirs", options.reservoirs, "desn: how many are stacked")
      .within(1, TrainOptions::kMostReservoirs);
  table.add("epochs", options.epochs, "mlp, elman, lstm: passes over the log; fewer for a long one")
      .within(1, 10'000);
  table.add("seed", options.seed, "For the networks and the optimizer");
}

void MoveHistory::add(const Move& move) {
  if (moves_.size() == kMostMoves) moves_.pop_front();
  moves_.push_back(move);
}

Model train_learner(const MoveHistory& move_history, const Shape& shape,
                    const TrainOptions& options, learn::Progress progress) {
  const Series series = series_of(move_history, shape, [](std::size_t) { return true; });
  require_examples(series, shape);
  return model_of(shape, {fit_member(shape.method, series, shape, options, progress)});
}

struct Ensemble::Members {
  /// Adds one block's share to the objectives. The paper takes the bias of the folds' mean, but
  /// all folds but one have learnt the block by heart, so only that one is asked.
  void score(int fold, const learn::Stretches& block,
             std::shared_ptr<AxisLearner> Committee::Member::*axis) {
    const AxisExamples examples(block, shape);
    if (examples.ways.size() == 0) return;
    const auto folds = static_cast<int>(fitted.size()) / kLearnerCount;
    std::vector<Eigen::MatrixXd> made(folds, Eigen::MatrixXd(examples.ways.size(), kLearnerCount));
    tbb::parallel_for(0, folds * kLearnerCount, [&](int i) {
      made[i / kLearnerCount].col(i % kLearnerCount) =
          ((fitted[i].*axis)->predict(examples.moves) - examples.ways).reshaped();
    });
    Eigen::MatrixXd mean = made[0] / folds;
    for (int other = 1; other < folds; ++other) mean += made[other] / folds;
    bias += made[fold].transpose().lazyProduct(made[fold]);
    for (Eigen::MatrixXd& misses : made) {
      misses -= mean;
      variance += misses.transpose().lazyProduct(misses) / folds;
    }
    if (axis == &Committee::Member::level) points += static_cast<double>(examples.ways.size()) / 2;
  }

  Shape shape;
  std::uint64_t seed = 0;
  std::vector<Committee::Member> fitted;  ///< By fold, then learner.
  Quadratic bias = Quadratic::Zero();     ///< Either objective is w' Q w / points.
  Quadratic variance = Quadratic::Zero();
  double points = 0;
};

Ensemble::Ensemble(const MoveHistory& move_history, const Shape& shape, const TrainOptions& options,
                   learn::Progress progress)
    : members_(std::make_shared<Members>()) {
  const auto fold_of = [&](std::size_t i) {
    return static_cast<int>(i * options.folds / move_history.moves().size());
  };
  std::vector<Series> rests;
  for (int fold = 0; fold < options.folds; ++fold) {
    rests.push_back(
        series_of(move_history, shape, [&](std::size_t i) { return fold_of(i) != fold; }));
    require_examples(rests.back(), shape);
  }

  members_->shape = shape;
  members_->seed = options.seed;
  members_->fitted.resize(options.folds * kLearners.size());
  tbb::parallel_for(0, options.folds * kLearnerCount, [&](int i) {
    TrainOptions own = options;
    own.seed = Random(options.seed, i).bits();
    members_->fitted[i] = fit_member(kLearners[i % kLearnerCount], rests[i / kLearnerCount], shape,
                                     own, progress.part(members_->fitted.size()));
  });
  for (int fold = 0; fold < options.folds; ++fold) {
    const Series block =
        series_of(move_history, shape, [&](std::size_t i) { return fold_of(i) == fold; });
    members_->score(fold, block.level, &Committee::Member::level);
    members_->score(fold, block.vertical, &Committee::Member::vertical);
  }
  if (members_->points == 0) require_examples({}, shape);
}

pareto::Front Ensemble::front(pareto::Optimizer optimizer) const {
  const auto evaluate = [&members = *members_](const double* variables, double* objectives) {
    const Weights weights = normalized(variables);
    objectives[0] = weights.dot(members.bias * weights) / members.points;
    objectives[1] = weights.dot(members.variance * weights) / members.points;
  };
  pareto::SearchOptions search;
  search.seed = members_->seed;
  pareto::Front front = pareto::optimize(optimizer, {kLearnerCount, 2, evaluate}, search);
  for (pareto::Solution& solution : front) {
    Weights::Map(solution.variables.data()) = normalized(solution.variables.data());
  }
  return front;
}

Model Ensemble::model(const pareto::Solution& weighting) const {
  const double folds = static_cast<double>(members_->fitted.size()) / kLearnerCount;
  std::vector<Committee::Member> members = members_->fitted;
  for (std::size_t i = 0; i < members.size(); ++i) {
    members[i].weight = weighting.variables[i % kLearnerCount] / folds;
  }
  return model_of(members_->shape, std::move(members));
}

}  // namespace navmend::track
