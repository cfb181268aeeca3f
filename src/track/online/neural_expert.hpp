#pragma once

#include <vector>

#include "navmend/learn/detail/mlp.hpp"
#include "track/archive.hpp"
#include "track/online/motion_frame.hpp"

namespace navmend::track {

/// Means over the last outcomes.
struct RunningErrors {
  Eigen::VectorXd errors_m;     ///< Of each step.
  double roughness_m = kTinyM;  ///< See MotionFrame.
};

/// A small network for what the regressions cannot fit, such as a robot that holds its top speed or
/// comes to rest. After each row it takes one step on a batch replayed from recent rows (Lin,
/// 1992), half of them mirrored left to right.
class NeuralExpert {
 public:
  NeuralExpert(int lags, int horizon);

  /// A correction to `base`, in the motion frame.
  [[nodiscard]] Path predict(const MotionFrame& frame, const Path& base,
                             const RunningErrors& usual) const;
  void learn(const MotionFrame& frame, const Path& base, const Path& truth,
             const RunningErrors& usual);
  void serialize(Archive& archive);

 private:
  /// Writes the inputs, and returns the length that each step's outputs count in.
  Eigen::VectorXd describe(const MotionFrame& frame, const Path& base, const RunningErrors& usual,
                           float* inputs) const;
  [[nodiscard]] int row_size() const { return network_.inputs() + network_.outputs(); }
  void replay();

  int lags_;
  int horizon_;
  learn::Mlp network_;
  std::vector<float>
      rows_;  ///< Inputs, then targets. Once it is full, a new row replaces any old one.
  Random random_{1};
};

}  // namespace navmend::track
