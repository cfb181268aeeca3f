#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "navmend/learn/detail/progress.hpp"
#include "navmend/pareto/detail/selector.hpp"
#include "navmend/track/trajectory_monitor.hpp"

namespace navmend::track {

/// The paper's learners, in the order of an ensemble's weights.
inline constexpr std::array<Method, 5> kLearners = {Method::kArma, Method::kMlp, Method::kElman,
                                                    Method::kDesn, Method::kLstm};

struct TrainOptions {
  static constexpr int kMostFolds = 20;
  static constexpr int kMostUnits = 128;
  static constexpr int kMostReservoirs = 8;

  pareto::Optimizer optimizer = pareto::Optimizer::kNsga3;
  pareto::Selector selector = pareto::Selector::kVikor;
  int folds = 5;
  int hidden_units = 16;
  int reservoirs = 3;
  std::optional<int> epochs;  ///< By default, fewer the longer the log.
  std::uint64_t seed = 1;
};

void describe(TrainOptions& options, OptionTable& table);

/// The moves that a TrajectoryMonitor tells of, kept for the learners that need them all at once.
class MoveHistory {
 public:
  static constexpr std::size_t kMostMoves = 20'000;  ///< Older ones are dropped.

  void add(const Move& move);

  [[nodiscard]] const std::deque<Move>& moves() const { return moves_; }

 private:
  std::deque<Move> moves_;
};

/// Fits `shape.method`, which is one of kLearners. The model's bounds and alarm thresholds are
/// still blank: a TrajectoryMonitor learns them. Throws Error if the history is too short.
Model train_learner(const MoveHistory& move_history, const Shape& shape,
                    const TrainOptions& options, learn::Progress progress = {});

/// The first stage of `mmp`: every learner, fitted once without each block of the history. Its
/// second stage is `model(front[select(selector, front)])`.
class Ensemble {
 public:
  /// Throws Error if the history is too short.
  Ensemble(const MoveHistory& move_history, const Shape& shape, const TrainOptions& options,
           learn::Progress progress = {});

  /// The best weightings by the paper's equation 2. Their variables are the weights of kLearners,
  /// which add up to 1; their objectives are bias and variance in square metres.
  [[nodiscard]] pareto::Front front(pareto::Optimizer optimizer) const;

  /// The weighted mean of every fold's learners: equation 3.
  [[nodiscard]] Model model(const pareto::Solution& weighting) const;

 private:
  struct Members;
  std::shared_ptr<Members> members_;
};

}  // namespace navmend::track
