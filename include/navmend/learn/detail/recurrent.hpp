#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "navmend/learn/detail/network.hpp"

namespace navmend::learn {

enum class Cell : std::uint8_t {
  kElman,  ///< A tanh layer that also sees its own last output (Elman, 1990).
  kLstm,   ///< Long short-term memory with a forget gate (Gers et al., 2000).
};

/// A recurrent network that reads a row of inputs one value at a time, starting from rest, and maps
/// its last state to linear outputs. It learns by backpropagation through all of that time.
class Recurrent final : public Network {
 public:
  /// Only to be loaded or assigned to.
  Recurrent() = default;

  /// Its outputs start close to zero. Throws UsageError for a layer above kMostUnits; an LSTM's
  /// gates have four units for each hidden one.
  Recurrent(Cell cell, int steps, int hidden, int outputs, std::uint64_t seed);

  /// Loading throws Error if the stored sizes or weights make no sense.
  template <class Archive>
  void serialize(Archive& archive) {
    const Cell own_cell = cell_;
    const std::array<int, 3> own = {inputs(), readout_.inputs, outputs()};
    std::array<int, 3> stored = own;
    archive(stored[0], stored[1], stored[2], cell_);
    if (stored != own || cell_ != own_cell || inputs() == 0)
      lay_out(stored[0], stored[1], stored[2]);
    serialize_parameters(archive);
  }

 private:
  struct Moment;

  void lay_out(int steps, int hidden, int outputs);
  [[nodiscard]] Moment moment(float* tape, int rows, int step) const;
  float* forward(const float* inputs, int rows, std::vector<float>& tape) const override;
  void backward(const float* inputs, int rows, std::vector<float>& tape,
                float* slopes) const override;
  void remember(const Moment& now, const Moment& next, int rows) const;
  void remember_backward(const Moment& now, const Moment& next, int rows, const float* at_state,
                         float* at_memory) const;

  Cell cell_ = Cell::kElman;
  Layer gates_;  ///< From the state and then the input. LSTM: input, forget, output, candidate.
  Layer readout_;
};

}  // namespace navmend::learn
