#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "navmend/base/detail/random.hpp"
#include "navmend/core/detail/numbers.hpp"
#include "navmend/learn/detail/progress.hpp"

namespace navmend::learn {

/// Rows to learn from, each row's values side by side. A network scales nothing, so inputs and
/// targets should be finite and of about unit size.
struct Examples {
  const float* inputs = nullptr;
  const float* targets = nullptr;
  std::size_t rows = 0;
  const float* weights = nullptr;  ///< One per row; null for all 1.
};

/// Mini-batch Adam (Kingma and Ba, 2015), with the weight decay kept apart from the gradient.
struct AdamOptions {
  int epochs = 20;
  int batch_size = 64;
  float learning_rate = 0.01F;  ///< fit() starts here and falls in a straight line to zero.
  float weight_decay = 0;       ///< The share of each weight lost per step, over the rate.
  float huber_delta = kInff;    ///< An error's loss is half its square up to here, then linear.
  std::uint64_t seed = 1;       ///< For the order of the rows.
};

/// What the neural networks share: their parameters, the loss and the training. Results are the
/// same on every instruction set. Const functions may be called from several threads at once.
class Network {
 public:
  static constexpr int kMostUnits = 1024;  ///< In any layer, the inputs and outputs included.

  virtual ~Network() = default;

  [[nodiscard]] int inputs() const { return inputs_; }
  [[nodiscard]] int outputs() const { return outputs_; }

  /// Reads `rows` times inputs() values, and writes `rows` times outputs().
  void predict(const float* inputs, std::size_t rows, float* outputs) const;

  /// Goes on from the present parameters, in shuffled batches.
  void fit(const Examples& examples, const AdamOptions& options, Progress progress = {});

  /// One Adam step on one batch at the options' full rate, for learning online.
  void step(const Examples& batch, const AdamOptions& options);

  /// The batch's loss, summed over outputs and averaged over rows; its gradient goes to `slopes`.
  double gradient(const Examples& batch, float huber_delta, std::vector<float>& slopes) const;

  /// In the order of gradient(). Some are padding, which has no effect.
  [[nodiscard]] std::vector<float>& parameters() { return parameters_; }

 protected:
  /// A fully connected layer's place among the parameters: a row of biases, then a row of weights
  /// per input, each row padded with zeros to whole SIMD vectors.
  struct Layer {
    int inputs = 0;
    int outputs = 0;
    int stride = 0;  ///< Of its rows, and of the rows of values that it makes.
    std::size_t offset = 0;
  };

  Network() = default;
  Network(const Network&) = default;
  Network(Network&&) = default;
  Network& operator=(const Network&) = default;
  Network& operator=(Network&&) = default;

  /// Drops all layers. This and add_layer() throw UsageError for a size outside 1 to kMostUnits.
  void reset(int inputs, int outputs);
  Layer add_layer(int inputs, int outputs);

  /// Draws weights as Glorot and Bengio (2010) do, times `gain`.
  void randomize(const Layer& layer, float gain, Random& random);

  /// y = biases + x W, for rows of x that lie `x_stride` apart.
  void apply(const Layer& layer, const float* x, int x_stride, int rows, float* y) const;

  /// Adds to the layer's part of `slopes`, given the loss's slopes `dy` at its outputs.
  static void add_slopes(const Layer& layer, const float* x, int x_stride, const float* dy,
                         int rows, float* slopes);

  /// The layer's weights from its first `count` inputs, transposed: dx = dy times this.
  void transpose(const Layer& layer, int count, std::vector<float>& transposed) const;

  /// Stores the parameters and Adam's state. The layers must stand before they are loaded.
  template <class Archive>
  void serialize_parameters(Archive& archive) {
    archive(steps_);
    for (float& value : parameters_) archive(value);
    moments_.resize(steps_ > 0 ? 2 * parameters_.size() : 0);
    for (float& value : moments_) archive(value);
    require_finite();
  }

 private:
  /// Keeps in `tape` what backward() needs. Returns the outputs in it, in padded rows.
  virtual float* forward(const float* inputs, int rows, std::vector<float>& tape) const = 0;

  /// Adds to `slopes`, once the outputs in `tape` have been replaced by the loss's slopes.
  virtual void backward(const float* inputs, int rows, std::vector<float>& tape,
                        float* slopes) const = 0;

  void require_finite() const;

  int inputs_ = 0;
  int outputs_ = 0;
  std::vector<float> parameters_;
  std::vector<float> moments_;  ///< Adam's means, then its mean squares; empty if steps_ is 0.
  std::uint64_t steps_ = 0;
};

}  // namespace navmend::learn
