#pragma once

#include <memory>

#include "navmend/learn/detail/arma.hpp"
#include "navmend/track/detail/training.hpp"
#include "track/archive.hpp"
#include "track/window.hpp"

namespace navmend::track {

/// Windows of single axes, a column each.
struct AxisExamples {
  /// Every window of the stretches that has its history and its horizon.
  AxisExamples(const learn::Stretches& stretches, const Shape& shape);

  Eigen::MatrixXd moves;  ///< Newest first, as in a Window.
  Eigen::MatrixXd ways;   ///< To each step ahead.
};

/// One of the paper's learners. It forecasts each axis from that axis's own moves.
class AxisLearner {
 public:
  /// Unfitted. Requires one of kLearners.
  static std::shared_ptr<AxisLearner> make(Method method, const Shape& shape);

  virtual ~AxisLearner() = default;

  /// Requires stretches that hold an example.
  virtual void fit(const learn::Stretches& stretches, const TrainOptions& options,
                   learn::Progress progress) = 0;

  /// The ways for each column of moves, as in AxisExamples.
  [[nodiscard]] virtual Eigen::MatrixXd predict(const Eigen::MatrixXd& moves) const = 0;

  virtual void serialize(Archive& archive) = 0;
};

}  // namespace navmend::track
