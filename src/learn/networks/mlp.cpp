#include "navmend/learn/detail/mlp.hpp"

#include <algorithm>

#include "learn/networks/dense.hpp"

namespace navmend::learn {

Mlp::Mlp(int inputs, int hidden, int outputs, Activation activation, std::uint64_t seed)
    : activation_(activation) {
  lay_out(inputs, hidden, outputs);
  Random random(seed);
  randomize(hidden_, 1, random);
  randomize(readout_, 0.1F, random);
}

void Mlp::lay_out(int inputs, int hidden, int outputs) {
  reset(inputs, outputs);
  hidden_ = add_layer(inputs, hidden);
  readout_ = add_layer(hidden, outputs);
}

// The tape holds the hidden units, the slopes at them, and the outputs.
float* Mlp::forward(const float* inputs, int rows, std::vector<float>& tape) const {
  const int count = rows * hidden_.stride;
  tape.resize(std::max<std::size_t>(tape.size(), 2 * count + rows * readout_.stride));
  float* units = tape.data();
  apply(hidden_, inputs, hidden_.inputs, rows, units);
  if (activation_ == Activation::kTanh) {
    dense::tanh(units, count);
  } else {
    for (int i = 0; i < count; ++i) units[i] = std::max(units[i], 0.0F);
  }
  apply(readout_, units, hidden_.stride, rows, units + 2 * count);
  return units + 2 * count;
}

void Mlp::backward(const float* inputs, int rows, std::vector<float>& tape, float* slopes) const {
  thread_local std::vector<float> transposed;
  const int count = rows * hidden_.stride;
  const float* units = tape.data();
  float* at_units = tape.data() + count;
  const float* at_outputs = units + 2 * count;

  add_slopes(readout_, units, hidden_.stride, at_outputs, rows, slopes);
  transpose(readout_, readout_.inputs, transposed);
  dense::multiply({at_outputs, rows, readout_.outputs, readout_.stride, 1}, transposed.data(),
                  hidden_.stride, nullptr, 0, at_units);
  if (activation_ == Activation::kTanh) {
    for (int i = 0; i < count; ++i) at_units[i] *= 1 - units[i] * units[i];
  } else {
    for (int i = 0; i < count; ++i) {
      const float slope = at_units[i];
      at_units[i] = units[i] > 0 ? slope : 0;
    }
  }
  add_slopes(hidden_, inputs, hidden_.inputs, at_units, rows, slopes);
}

}  // namespace navmend::learn
