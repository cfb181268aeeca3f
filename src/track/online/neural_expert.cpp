#include "track/online/neural_expert.hpp"

namespace navmend::track {
namespace {

constexpr int kReplayRows = 2000;
constexpr int kReplayBatch = 16;
constexpr int kExpertUnits = 32;
constexpr double kTurnLeverM = 0.05;  ///< Lets a turn on the pose count as a small move.

// The inputs are those that mirroring keeps, then those that it negates.
int even_inputs(int lags) { return 2 * lags + 7; }
int odd_inputs(int lags) { return 2 * lags + 4; }

/// Keeps small values, and brings in large ones like a square root.
float compressed(double value) {
  return static_cast<float>(value / std::sqrt(1 + std::abs(value) / 2));
}

}  // namespace

NeuralExpert::NeuralExpert(int lags, int horizon)
    : lags_(lags),
      horizon_(horizon),
      network_(even_inputs(lags) + odd_inputs(lags), kExpertUnits, 3 * horizon,
               learn::Activation::kRelu, 1) {}

Eigen::VectorXd NeuralExpert::describe(const MotionFrame& frame, const Path& base,
                                       const RunningErrors& usual, float* inputs) const {
  const double error_m = usual.errors_m.mean();
  const double unit_m = frame.roughness_m + error_m;
  const Point pace = frame.moves.topRows(lags_).colwise().mean();
  const Point ahead = base.row(horizon_ - 1) / horizon_;
  const Point older = frame.moves.bottomRows(frame.moves.rows() - lags_).colwise().mean();
  const auto put = [&](double length_m) { *inputs++ = compressed(length_m / unit_m); };
  const auto put_axis = [&](int axis) {
    for (int lag = 0; lag < lags_; ++lag) put(frame.moves(lag, axis) - pace[axis]);
    put(ahead[axis] - pace[axis]);
    put((older[axis] - pace[axis]) / 2);
  };
  put_axis(0);
  put_axis(2);
  *inputs++ = static_cast<float>(std::log(frame.roughness_m / error_m + 0.05) / 2);
  *inputs++ = compressed(0.2 * frame.stride_m / error_m) - 1;
  *inputs++ = static_cast<float>(frame.facing_x / 2);
  put_axis(1);
  for (int lag = 0; lag < lags_; ++lag) put(frame.turns[lag] * (frame.stride_m + kTurnLeverM));
  put(pace.y());
  *inputs++ = static_cast<float>(frame.facing_y);
  return usual.errors_m * (3 * unit_m / (usual.roughness_m + error_m));
}

Path NeuralExpert::predict(const MotionFrame& frame, const Path& base,
                           const RunningErrors& usual) const {
  Eigen::VectorXf inputs(network_.inputs());
  const Eigen::VectorXd units_m = describe(frame, base, usual, inputs.data());
  Eigen::Matrix<float, Eigen::Dynamic, 3> outputs(horizon_, 3);
  network_.predict(inputs.data(), 1, outputs.data());
  Path correction = units_m.asDiagonal() * outputs.cast<double>();
  if (frame.axes == 2) correction.col(2).setZero();
  return correction;
}

void NeuralExpert::learn(const MotionFrame& frame, const Path& base, const Path& truth,
                         const RunningErrors& usual) {
  const std::size_t count = rows_.size() / row_size();
  const std::size_t place = count < kReplayRows ? count : random_.below(count);
  rows_.resize(std::max(count, place + 1) * row_size());
  float* row = &rows_[place * row_size()];
  const Eigen::VectorXd units_m = describe(frame, base, usual, row);
  Eigen::MatrixXf::Map(row + network_.inputs(), horizon_, 3) =
      ((truth - base).array().colwise() / units_m.array()).cast<float>();
  replay();
}

void NeuralExpert::replay() {
  const int width = network_.inputs();
  Eigen::MatrixXf inputs(width, kReplayBatch);
  Eigen::MatrixXf targets(3 * horizon_, kReplayBatch);
  for (int i = 0; i < kReplayBatch; ++i) {
    const float* row = &rows_[random_.below(rows_.size() / row_size()) * row_size()];
    std::copy_n(row, width, inputs.col(i).data());
    std::copy_n(row + width, 3 * horizon_, targets.col(i).data());
    if (i % 2 == 1) {
      inputs.col(i).tail(odd_inputs(lags_)) *= -1;
      targets.col(i).segment(horizon_, horizon_) *= -1;
    }
  }
  learn::AdamOptions options;
  options.learning_rate = 0.002F;
  options.weight_decay = 0.1F;
  options.huber_delta = 0.2F;  // Small, since the mean distance is what counts.
  network_.step({inputs.data(), targets.data(), kReplayBatch}, options);
}

void NeuralExpert::serialize(Archive& archive) {
  const int inputs = network_.inputs();
  auto count = static_cast<int>(rows_.size() / row_size());
  archive(network_, random_);
  Archive::require(network_.inputs() == inputs && network_.outputs() == 3 * horizon_);
  archive.within(count, 0, kReplayRows);
  rows_.resize(count * row_size());
  archive(rows_);
}

}  // namespace navmend::track
