#include "navmend/learn/detail/echo_state.hpp"

#include <Eigen/Core>
#include <algorithm>

#include "learn/networks/dense.hpp"

namespace navmend::learn {
namespace {

constexpr float kSpectralRadius = 0.8F;  // Below 1, so that a reservoir forgets how it started.

using ReservoirWeights = Eigen::Map<Eigen::MatrixXf, 0, Eigen::OuterStride<>>;

/// By how fast high powers of the matrix grow.
float spectral_radius(const ReservoirWeights& matrix) {
  constexpr int kPowers = 100;
  Eigen::VectorXf vector = Eigen::VectorXf::Ones(matrix.rows()).normalized();
  double log_growth = 0;
  for (int i = 0; i < kPowers; ++i) {
    vector = matrix.lazyProduct(vector).eval();
    log_growth += std::log(vector.norm());
    vector.normalize();
  }
  return static_cast<float>(std::exp(log_growth / kPowers));
}

}  // namespace

EchoState::EchoState(int steps, int reservoirs, int units, int outputs, std::uint64_t seed)
    : steps_(steps),
      reservoirs_(reservoirs),
      units_(units),
      outputs_(outputs),
      weights_(reservoirs * (1 + 2 * units) * dense::padded(units)),
      readout_(steps + reservoirs * units, outputs) {
  const int width = dense::padded(units);
  Random random(seed);
  for (int level = 0; level < reservoirs; ++level) {
    ReservoirWeights all(&weights_[level * (1 + 2 * units) * width], units, 1 + 2 * units,
                         Eigen::OuterStride<>(width));
    for (float& weight : all.reshaped()) weight = static_cast<float>(random.uniform(-1, 1));
    ReservoirWeights own(&all(0, 1 + units), units, units, Eigen::OuterStride<>(width));
    own *= kSpectralRadius / spectral_radius(own);
    all.col(0) *= 0.2F;
    all.middleCols(1, units) *= level == 0 ? 0.4F : 1.5F / std::sqrt(static_cast<float>(units));
  }
}

std::vector<double> EchoState::features(const float* inputs, int rows) const {
  const int width = dense::padded(units_);
  const int size = rows * width;
  std::vector<float> states((reservoirs_ + 1) * size);
  float* sums = &states[reservoirs_ * size];
  for (int step = 0; step < steps_; ++step) {
    dense::Factor below{inputs + step, rows, 1, steps_, 1};
    for (int level = 0; level < reservoirs_; ++level) {
      const float* biases = &weights_[level * (1 + 2 * units_) * width];
      const dense::Factor own{&states[level * size], rows, units_, width, 1};
      dense::multiply(below, biases + width, width, biases, 0, sums);
      dense::multiply(own, biases + (1 + units_) * width, width, sums, width, sums);
      dense::tanh(sums, size);
      std::copy_n(sums, size, &states[level * size]);
      below = own;
    }
  }

  std::vector<double> made(static_cast<std::size_t>(rows) * readout_.inputs());
  auto next = made.begin();
  for (int row = 0; row < rows; ++row) {
    next = std::copy_n(inputs + row * steps_, steps_, next);
    for (int level = 0; level < reservoirs_; ++level) {
      next = std::copy_n(&states[level * size + row * width], units_, next);
    }
  }
  return made;
}

void EchoState::fit(const Examples& examples) {
  const auto rows = static_cast<int>(examples.rows);
  const std::vector<double> seen = features(examples.inputs, rows);
  const Eigen::MatrixXd targets =
      Eigen::MatrixXf::Map(examples.targets, outputs_, rows).cast<double>();
  const auto row_of = [&](int row) {
    return &seen[static_cast<std::size_t>(row) * readout_.inputs()];
  };
  const auto errors_from = [&](int first) {
    Eigen::MatrixXd made(outputs_, rows - first);
    for (int row = first; row < rows; ++row)
      readout_.predict(row_of(row), made.col(row - first).data());
    return Eigen::ArrayXd((made - targets.rightCols(rows - first)).colwise().norm().transpose());
  };
  const auto learn_from = [&](int count, const Eigen::ArrayXd& errors) {
    const double usual = errors.mean() + 1e-12;
    readout_.forget(0);
    for (int row = 0; row < count; ++row) {
      const double weight = examples.weights == nullptr ? 1 : examples.weights[row];
      readout_.add(row_of(row), targets.col(row).data(),
                   weight / std::max(1.0, errors[row] / usual));
    }
  };

  const int early = rows * 4 / 5;
  learn_from(early, errors_from(0));
  std::pair<double, double> best = {kInf, 1};  // The error, and its penalty.
  for (const double penalty : {1e-6, 1e-4, 1e-2, 0.1, 1.0, 10.0, 100.0}) {
    readout_.solve(penalty);
    best = std::min(best, {errors_from(early).mean(), penalty});
  }
  readout_.solve(best.second);
  learn_from(rows, errors_from(0));
  readout_.solve(best.second);
}

void EchoState::predict(const float* inputs, std::size_t rows, float* outputs) const {
  const std::vector<double> seen = features(inputs, static_cast<int>(rows));
  std::vector<double> made(outputs_);
  for (std::size_t row = 0; row < rows; ++row) {
    readout_.predict(&seen[row * readout_.inputs()], made.data());
    for (const double value : made) *outputs++ = static_cast<float>(std::clamp(value, -1e30, 1e30));
  }
}

}  // namespace navmend::learn
