#include "navmend/learn/detail/recurrent.hpp"

#include <algorithm>

#include "learn/networks/dense.hpp"

namespace navmend::learn {
namespace {

// A gate is the logistic function of twice its sum, so that one pass of tanh serves all four.
float gate_from(float tanh_of_sum) { return 0.5F + 0.5F * tanh_of_sum; }
float gate_slope(float tanh_of_sum) { return 0.5F * (1 - tanh_of_sum * tanh_of_sum); }

}  // namespace

/// One step's part of the tape. Each array has a row per example.
struct Recurrent::Moment {
  float* state;     ///< The hidden units before the step, then its input; rows of gates_.inputs.
  float* memory;    ///< The LSTM's cells before the step, in padded rows.
  float* squashed;  ///< Their tanh.
  float* gates;     ///< After tanh; backward() replaces them by the slopes before it.
};

Recurrent::Recurrent(Cell cell, int steps, int hidden, int outputs, std::uint64_t seed)
    : cell_(cell) {
  lay_out(steps, hidden, outputs);
  Random random(seed);
  randomize(gates_, 1, random);
  randomize(readout_, 0.1F, random);
  // An LSTM that starts by forgetting little learns long dependencies sooner.
  if (cell_ == Cell::kLstm) std::fill_n(&parameters()[gates_.offset + hidden], hidden, 0.5F);
}

void Recurrent::lay_out(int steps, int hidden, int outputs) {
  reset(steps, outputs);
  readout_ = add_layer(hidden, outputs);
  gates_ = add_layer(hidden + 1, cell_ == Cell::kLstm ? 4 * hidden : hidden);
}

Recurrent::Moment Recurrent::moment(float* tape, int rows, int step) const {
  const std::size_t state = rows * gates_.inputs;
  const std::size_t memory = rows * dense::padded(readout_.inputs);
  float* first = tape + rows * readout_.stride + step * (state + 2 * memory + rows * gates_.stride);
  return {first, first + state, first + state + memory, first + state + 2 * memory};
}

// The tape holds the outputs, then a Moment for each step and one for the end.
float* Recurrent::forward(const float* inputs, int rows, std::vector<float>& tape) const {
  const int steps = this->inputs();
  const int hidden = readout_.inputs;
  const std::size_t per_moment = gates_.inputs + 2 * dense::padded(hidden) + gates_.stride;
  tape.resize(std::max(tape.size(), rows * (readout_.stride + (steps + 1) * per_moment)));

  Moment now = moment(tape.data(), rows, 0);
  std::fill(now.state, now.gates, 0.0F);
  for (int step = 0; step < steps; ++step) {
    const Moment next = moment(tape.data(), rows, step + 1);
    for (int row = 0; row < rows; ++row) {
      now.state[row * gates_.inputs + hidden] = inputs[row * steps + step];
    }
    apply(gates_, now.state, gates_.inputs, rows, now.gates);
    dense::tanh(now.gates, rows * gates_.stride);
    if (cell_ == Cell::kLstm) {
      remember(now, next, rows);
    } else {
      for (int row = 0; row < rows; ++row) {
        std::copy_n(now.gates + row * gates_.stride, hidden, next.state + row * gates_.inputs);
      }
    }
    now = next;
  }
  apply(readout_, now.state, gates_.inputs, rows, tape.data());
  return tape.data();
}

void Recurrent::remember(const Moment& now, const Moment& next, int rows) const {
  const int hidden = readout_.inputs;
  const int width = dense::padded(hidden);
  for (int row = 0; row < rows; ++row) {
    const float* gates = now.gates + row * gates_.stride;
    const float* before = now.memory + row * width;
    float* __restrict after = next.memory + row * width;
    for (int i = 0; i < hidden; ++i) {
      after[i] =
          gate_from(gates[hidden + i]) * before[i] + gate_from(gates[i]) * gates[3 * hidden + i];
    }
    std::fill(after + hidden, after + width, 0.0F);
  }
  std::copy_n(next.memory, rows * width, next.squashed);
  dense::tanh(next.squashed, rows * width);
  for (int row = 0; row < rows; ++row) {
    const float* output_gate = now.gates + row * gates_.stride + 2 * hidden;
    const float* squashed = next.squashed + row * width;
    float* __restrict state = next.state + row * gates_.inputs;
    for (int i = 0; i < hidden; ++i) state[i] = gate_from(output_gate[i]) * squashed[i];
  }
}

void Recurrent::backward(const float* /*inputs*/, int rows, std::vector<float>& tape,
                         float* slopes) const {
  thread_local std::vector<float> transposed;
  thread_local std::vector<float> at_state;
  thread_local std::vector<float> at_memory;
  const int hidden = readout_.inputs;
  const int width = dense::padded(hidden);
  at_state.resize(rows * width);
  at_memory.assign(rows * width, 0);
  const auto pass_back = [&](const Layer& layer, const Moment& from, const float* at_outputs) {
    add_slopes(layer, from.state, gates_.inputs, at_outputs, rows, slopes);
    dense::multiply({at_outputs, rows, layer.outputs, layer.stride, 1}, transposed.data(), width,
                    nullptr, 0, at_state.data());
  };

  Moment next = moment(tape.data(), rows, inputs());
  transpose(readout_, hidden, transposed);
  pass_back(readout_, next, tape.data());
  transpose(gates_, hidden, transposed);
  for (int step = inputs() - 1; step >= 0; --step) {
    const Moment now = moment(tape.data(), rows, step);
    if (cell_ == Cell::kLstm) {
      remember_backward(now, next, rows, at_state.data(), at_memory.data());
    } else {
      const float* above = at_state.data();
      for (int i = 0; i < rows * width; ++i) now.gates[i] = above[i] * (1 - square(now.gates[i]));
    }
    pass_back(gates_, now, now.gates);
    next = now;
  }
}

void Recurrent::remember_backward(const Moment& now, const Moment& next, int rows,
                                  const float* at_state, float* at_memory) const {
  // The arrays are parameters so that the compiler may trust __restrict, and vectorise.
  const auto one_row = [hidden = readout_.inputs](float* __restrict input, float* __restrict forget,
                                                  float* __restrict output,
                                                  float* __restrict candidate,
                                                  float* __restrict carried, const float* before,
                                                  const float* squashed, const float* above) {
    for (int i = 0; i < hidden; ++i) {
      const float slope = carried[i] + above[i] * gate_from(output[i]) * (1 - square(squashed[i]));
      const float at_candidate = slope * gate_from(input[i]) * (1 - square(candidate[i]));
      carried[i] = slope * gate_from(forget[i]);
      input[i] = slope * candidate[i] * gate_slope(input[i]);
      forget[i] = slope * before[i] * gate_slope(forget[i]);
      output[i] = above[i] * squashed[i] * gate_slope(output[i]);
      candidate[i] = at_candidate;
    }
  };
  const int hidden = readout_.inputs;
  for (int row = 0; row < rows; ++row) {
    float* gates = now.gates + row * gates_.stride;
    const int at = row * dense::padded(hidden);
    one_row(gates, gates + hidden, gates + 2 * hidden, gates + 3 * hidden, at_memory + at,
            now.memory + at, next.squashed + at, at_state + at);
  }
}

}  // namespace navmend::learn
