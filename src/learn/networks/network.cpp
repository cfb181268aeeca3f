#include "navmend/learn/detail/network.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "learn/networks/dense.hpp"
#include "navmend/base/error.hpp"

namespace navmend::learn {
namespace {

/// Shared by all networks of a thread, so that a prediction allocates nothing.
std::vector<float>& thread_tape() {
  thread_local std::vector<float> tape;
  return tape;
}

void require_units(int count) {
  if (count >= 1 && count <= Network::kMostUnits) return;
  throw UsageError(
      fmt::format("a network's layer has {} units, expected 1 to {}", count, Network::kMostUnits));
}

}  // namespace

void Network::reset(int inputs, int outputs) {
  require_units(inputs);
  require_units(outputs);
  inputs_ = inputs;
  outputs_ = outputs;
  parameters_.clear();
  moments_.clear();
  steps_ = 0;
}

Network::Layer Network::add_layer(int inputs, int outputs) {
  require_units(inputs);
  require_units(outputs);
  const Layer layer{inputs, outputs, dense::padded(outputs), parameters_.size()};
  parameters_.resize(layer.offset + (inputs + 1) * layer.stride);
  return layer;
}

void Network::randomize(const Layer& layer, float gain, Random& random) {
  const double limit = gain * std::sqrt(6.0 / (layer.inputs + layer.outputs));
  for (int row = 1; row <= layer.inputs; ++row) {
    std::generate_n(&parameters_[layer.offset + row * layer.stride], layer.outputs,
                    [&] { return static_cast<float>(random.uniform(-limit, limit)); });
  }
}

void Network::require_finite() const {
  const auto is_finite = [](float value) { return std::isfinite(value); };
  const auto is_square = [](float value) { return value >= 0; };
  if (!std::all_of(parameters_.begin(), parameters_.end(), is_finite) ||
      !std::all_of(moments_.begin(), moments_.end(), is_finite) ||
      !std::all_of(moments_.begin() + moments_.size() / 2, moments_.end(), is_square)) {
    throw Error("it has a network whose weights make no sense");
  }
}

void Network::apply(const Layer& layer, const float* x, int x_stride, int rows, float* y) const {
  const float* biases = &parameters_[layer.offset];
  dense::multiply({x, rows, layer.inputs, x_stride, 1}, biases + layer.stride, layer.stride, biases,
                  0, y);
}

void Network::add_slopes(const Layer& layer, const float* x, int x_stride, const float* dy,
                         int rows, float* slopes) {
  constexpr float kOne = 1;
  float* biases = slopes + layer.offset;
  float* weights = biases + layer.stride;
  dense::multiply({&kOne, 1, rows, 0, 0}, dy, layer.stride, biases, 0, biases);
  dense::multiply({x, layer.inputs, rows, 1, x_stride}, dy, layer.stride, weights, layer.stride,
                  weights);
}

void Network::transpose(const Layer& layer, int count, std::vector<float>& transposed) const {
  const int width = dense::padded(count);
  transposed.assign(layer.outputs * width, 0);
  for (int input = 0; input < count; ++input) {
    const float* weights = &parameters_[layer.offset + (input + 1) * layer.stride];
    for (int unit = 0; unit < layer.outputs; ++unit)
      transposed[unit * width + input] = weights[unit];
  }
}

void Network::predict(const float* inputs, std::size_t rows, float* outputs) const {
  constexpr std::size_t kRowsAtOnce = 64;  // Keeps the tape in the cache.
  const int stride = dense::padded(outputs_);
  for (std::size_t first = 0; first < rows; first += kRowsAtOnce) {
    const auto count = static_cast<int>(std::min(kRowsAtOnce, rows - first));
    const float* made = forward(inputs + first * inputs_, count, thread_tape());
    for (int row = 0; row < count; ++row) {
      std::copy_n(made + row * stride, outputs_, outputs + (first + row) * outputs_);
    }
  }
}

double Network::gradient(const Examples& batch, float huber_delta,
                         std::vector<float>& slopes) const {
  const auto rows = static_cast<int>(batch.rows);
  float* made = forward(batch.inputs, rows, thread_tape());
  double loss = 0;
  for (int row = 0; row < rows; ++row, made += dense::padded(outputs_)) {
    const float weight = (batch.weights == nullptr ? 1 : batch.weights[row]) / rows;
    for (int k = 0; k < outputs_; ++k) {
      const float error = made[k] - batch.targets[row * outputs_ + k];
      const float slope = std::clamp(error, -huber_delta, huber_delta);
      loss += weight * slope * (error - slope / 2);
      made[k] = weight * slope;
    }
    std::fill(made + outputs_, made + dense::padded(outputs_), 0.0F);
  }
  slopes.assign(parameters_.size(), 0);
  backward(batch.inputs, rows, thread_tape(), slopes.data());
  return loss;
}

void Network::step(const Examples& batch, const AdamOptions& options) {
  constexpr float kMeanDecay = 0.9F;
  constexpr float kSquareDecay = 0.999F;
  thread_local std::vector<float> slopes;
  constexpr float kSteepest = 1e12F;  // Its square must stay finite.
  gradient(batch, options.huber_delta, slopes);
  const auto is_wild = [](float slope) { return !(std::abs(slope) < kSteepest); };
  if (std::count_if(slopes.begin(), slopes.end(), is_wild) > 0) return;

  const auto steps = static_cast<double>(++steps_);
  const double correction =
      std::sqrt(1 - std::pow(kSquareDecay, steps)) / (1 - std::pow(kMeanDecay, steps));
  const std::size_t count = parameters_.size();
  moments_.resize(2 * count);
  dense::adam({kMeanDecay, kSquareDecay, static_cast<float>(options.learning_rate * correction),
               1 - options.learning_rate * options.weight_decay},
              slopes.data(), count, moments_.data(), moments_.data() + count, parameters_.data());
}

void Network::fit(const Examples& examples, const AdamOptions& options, Progress progress) {
  const std::size_t size = std::max(1, options.batch_size);
  std::vector<std::size_t> order(examples.rows);
  std::iota(order.begin(), order.end(), 0);
  std::vector<float> inputs(size * inputs_);
  std::vector<float> targets(size * outputs_);
  std::vector<float> weights(size, 1);
  Random random(options.seed);
  AdamOptions now = options;
  for (int epoch = 0; epoch < options.epochs; ++epoch) {
    random.shuffle(order);
    for (std::size_t first = 0; first < order.size(); first += size) {
      const std::size_t rows = std::min(size, order.size() - first);
      for (std::size_t i = 0; i < rows; ++i) {
        const std::size_t row = order[first + i];
        std::copy_n(examples.inputs + row * inputs_, inputs_, &inputs[i * inputs_]);
        std::copy_n(examples.targets + row * outputs_, outputs_, &targets[i * outputs_]);
        if (examples.weights != nullptr) weights[i] = examples.weights[row];
      }
      const double done = (epoch + static_cast<double>(first) / order.size()) / options.epochs;
      // Adam ignores the gradient's size, so a short last batch would pull as hard as a full one.
      const double fullness = static_cast<double>(rows) / std::min(size, order.size());
      now.learning_rate = static_cast<float>(options.learning_rate * (1 - done) * fullness);
      step({inputs.data(), targets.data(), rows, weights.data()}, now);
    }
    progress.part(options.epochs).finish();
  }
  moments_.clear();
  steps_ = 0;
}

}  // namespace navmend::learn
