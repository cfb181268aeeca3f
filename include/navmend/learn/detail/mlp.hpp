#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "navmend/learn/detail/network.hpp"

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
    const std::array<int, 3> own = {inputs(), hidden_.outputs, outputs()};
    std::array<int, 3> stored = own;
    archive(stored[0], stored[1], stored[2], activation_);
    if (stored != own || inputs() == 0) lay_out(stored[0], stored[1], stored[2]);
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
