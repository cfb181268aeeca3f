#pragma once

#include <cstdint>
#include <vector>

#include "navmend/learn/detail/ridge.hpp"
#include "track/archive.hpp"
#include "track/online/motion_frame.hpp"

namespace navmend::track {

/// How much an outcome counts.
struct RowWeight {
  double weight;   ///< One over the error, which turns least squares into least distance.
  double noise_m;  ///< What the penalty guards against.
};

/// An online ridge regression from a window to a correction of the path, in the motion frame. It
/// forgets exponentially (Ljung and Soderstrom, 1983), and reweights rows to minimise distances
/// (Holland and Welsch, 1977).
class LinearExpert {
 public:
  enum class Inputs : std::uint8_t {
    kShared,   ///< An axis's own moves, with one regression for x and y.
    kTurning,  ///< Per axis: its own moves, and what turning and the yaw do to it.
    kJoint,    ///< The moves on every axis, and the turns.
  };

  struct Design {
    Inputs inputs;
    int lags;
    double memory_rows;  ///< A row's weight falls to 1/e in this many rows.
    double penalty;      ///< The prior's precision for each coefficient.
    int rows_per_solve;
  };

  LinearExpert(const Design& design, int horizon);

  [[nodiscard]] Path predict(const MotionFrame& frame) const;
  void learn(const MotionFrame& frame, const Path& correction, const RowWeight& row_weight);
  void serialize(Archive& archive);

 private:
  [[nodiscard]] Eigen::VectorXd features(const MotionFrame& frame, int axis) const;
  [[nodiscard]] std::size_t ridge_of(int axis) const {
    return ridges_.size() == 2 ? axis / 2 : axis;
  }

  Design design_;
  int horizon_;
  std::vector<learn::Ridge> ridges_;
  int unsolved_rows_ = 0;
};

}  // namespace navmend::track
