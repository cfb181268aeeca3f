#pragma once

#include <cstdint>
#include <vector>

#include "navmend/learn/detail/network.hpp"
#include "navmend/learn/detail/ridge.hpp"

namespace navmend::learn {

/// A deep echo state network (Gallicchio et al., 2017): a stack of random, fixed reservoirs reads a
/// row of inputs one value at a time, each fed by the one below. A ridge regression maps all their
/// last states, and the inputs, to the outputs.
class EchoState {
 public:
  /// Requires sizes of at least 1. `units` is per reservoir.
  EchoState(int steps, int reservoirs, int units, int outputs, std::uint64_t seed);

  /// Chooses the penalty on the last fifth of the rows, and weighs rows with large errors down.
  void fit(const Examples& examples);

  /// Reads `rows` times `steps` values, and writes `rows` times `outputs`.
  void predict(const float* inputs, std::size_t rows, float* outputs) const;

  /// Load into a network of the same size.
  template <class Archive>
  void serialize(Archive& archive) {
    for (float& weight : weights_) archive(weight);
    readout_.serialize_coefficients(archive);
  }

 private:
  /// What the readout sees of each row.
  [[nodiscard]] std::vector<double> features(const float* inputs, int rows) const;

  int steps_;
  int reservoirs_;
  int units_;
  int outputs_;
  std::vector<float> weights_;  ///< Per reservoir, in padded rows: biases, from below, from itself.
  Ridge readout_;
};

}  // namespace navmend::learn
