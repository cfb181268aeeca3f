#pragma once

#include <cstdint>
#include <vector>

#include "navmend/learn/network.hpp"

namespace navmend::learn {

enum class Activation : std::uint8_t { kRelu, kTanh };

/// A multi-layer perceptron with one hidden layer and linear outputs.
///
///     Mlp mlp(4, 12, 1, Activation::kRelu, seed);
///     mlp.fit({inputs.data(), targets.data(), rows}, AdamOptions{});
///     mlp.predict(inputs.data(), rows, outputs.data());
class Mlp final : public Network {
 public:
  /// Only to be loaded or assigned to.
  Mlp() = default;

  /// Its outputs start close to zero. Throws UsageError for a size outside 1 to kMostUnits.
  Mlp(int inputs, int hidden, int outputs, Activation activation, std::uint64_t seed);

  /// Loading throws Error if the stored sizes or weights make no sense.
  template <class Archive>
  void serialize(Archive& archive) {
    archive(hidden_.inputs, hidden_.outputs, readout_.outputs, activation_);
    if (Archive::is_loading::value) lay_out(hidden_.inputs, hidden_.outputs, readout_.outputs);
    serialize_parameters(archive);
  }

 private:
  void lay_out(int inputs, int hidden, int outputs);
  float* forward(const float* inputs, int rows, std::vector<float>& tape) const override;
  void backward(const float* inputs, int rows, std::vector<float>& tape,
                float* slopes) const override;

  Activation activation_ = Activation::kRelu;
  Layer hidden_;
  Layer readout_;
};

}  // namespace navmend::learn
