#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cereal/archives/portable_binary.hpp>
#include <sstream>

#include "learn/networks/dense.hpp"
#include "navmend/base/error.hpp"
#include "navmend/learn/detail/mlp.hpp"
#include "navmend/learn/detail/recurrent.hpp"

namespace navmend::learn {
namespace {

std::vector<float> normal_floats(std::size_t count, std::uint64_t seed) {
  Random random(seed);
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(random.normal());
  return values;
}

/// The largest difference between backpropagation and central differences, over the largest slope.
double gradient_mismatch(Network&& network, float huber_delta = kInff) {
  constexpr std::size_t kRows = 7;
  constexpr float kNudge = 2e-3F;
  const std::vector<float> inputs = normal_floats(kRows * network.inputs(), 1);
  const std::vector<float> targets = normal_floats(kRows * network.outputs(), 2);
  const std::vector<float> weights = {1, 2, 0.5F, 1, 0, 3, 1};
  const Examples batch{inputs.data(), targets.data(), kRows, weights.data()};
  for (int i = 0; i < 20; ++i) network.step(batch, {});  // Away from the near-zero readout.

  std::vector<float> slopes;
  std::vector<float> unused;
  network.gradient(batch, huber_delta, slopes);
  double mismatch = 0;
  double largest = 0;
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    float& parameter = network.parameters()[i];
    const float kept = parameter;
    parameter = kept + kNudge;
    const double above = network.gradient(batch, huber_delta, unused);
    parameter = kept - kNudge;
    const double below = network.gradient(batch, huber_delta, unused);
    parameter = kept;
    mismatch = std::max(mismatch, std::abs((above - below) / (2 * kNudge) - slopes[i]));
    largest = std::max<double>(largest, std::abs(slopes[i]));
  }
  return mismatch / largest;
}

/// Learns the product of a row's first and last input, and returns the RMS error on fresh rows.
double error_on_a_product(Network&& network) {
  constexpr std::size_t kRows = 1000;
  const std::size_t width = network.inputs();
  const std::vector<float> inputs = normal_floats(2 * kRows * width, 3);
  std::vector<float> targets(2 * kRows);
  for (std::size_t i = 0; i < targets.size(); ++i) {
    targets[i] = inputs[i * width] * inputs[(i + 1) * width - 1];
  }
  AdamOptions options;
  options.epochs = 40;
  options.batch_size = 16;
  options.learning_rate = 0.02F;
  network.fit({inputs.data(), targets.data(), kRows}, options);
  std::vector<float> made(kRows);
  network.predict(&inputs[kRows * width], kRows, made.data());
  double sum = 0;
  for (std::size_t i = 0; i < kRows; ++i) sum += square(made[i] - targets[kRows + i]);
  return std::sqrt(sum / kRows);
}

TEST(Network, BackpropagationMatchesNumericalGradients) {
  EXPECT_LT(gradient_mismatch(Mlp(4, 12, 3, Activation::kTanh, 1)), 2e-3);
  EXPECT_LT(gradient_mismatch(Mlp(4, 12, 3, Activation::kTanh, 1), 0.3F), 5e-3);
  EXPECT_LT(gradient_mismatch(Mlp(3, 5, 1, Activation::kRelu, 2)), 2e-3);
}

TEST(Network, BackpropagationThroughTimeMatchesNumericalGradients) {
  EXPECT_LT(gradient_mismatch(Recurrent(Cell::kElman, 6, 5, 2, 1)), 2e-3);
  EXPECT_LT(gradient_mismatch(Recurrent(Cell::kLstm, 6, 5, 2, 1)), 2e-3);
  EXPECT_LT(gradient_mismatch(Recurrent(Cell::kLstm, 3, 8, 1, 2)), 2e-3);
}

TEST(Network, LearnsWhatNoLinearModelCan) {  // Whose error would be 1.
  EXPECT_LT(error_on_a_product(Mlp(4, 12, 1, Activation::kRelu, 1)), 0.25);
  EXPECT_LT(error_on_a_product(Mlp(4, 12, 1, Activation::kTanh, 1)), 0.25);
  EXPECT_LT(error_on_a_product(Recurrent(Cell::kElman, 4, 12, 1, 1)), 0.3);
  EXPECT_LT(error_on_a_product(Recurrent(Cell::kLstm, 4, 8, 1, 1)), 0.25);
}

TEST(Network, EveryInstructionSetGivesTheSameResult) {
  const double expected = error_on_a_product(Mlp(4, 12, 1, Activation::kTanh, 1));
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(error_on_a_product(Mlp(4, 12, 1, Activation::kTanh, 1)), expected);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Network, TanhIsAccurateEverywhere) {
  std::vector<float> values(4000);
  const auto argument = [](std::size_t i) { return static_cast<float>(i) / 100 - 20; };
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = argument(i);
  dense::tanh(values.data(), values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    ASSERT_NEAR(values[i], std::tanh(argument(i)), 1e-6);
  }
}

TEST(Network, AStoredNetworkGoesOnLearningAsIfNeverStored) {
  const std::vector<float> values = normal_floats(16, 4);
  const Examples batch{values.data(), values.data(), 4};
  Mlp mlp(4, 6, 2, Activation::kTanh, 1);
  mlp.step(batch, {});
  std::stringstream bytes;
  cereal::PortableBinaryOutputArchive{bytes}(mlp);
  Mlp loaded;
  cereal::PortableBinaryInputArchive{bytes}(loaded);
  mlp.step(batch, {});
  loaded.step(batch, {});
  EXPECT_EQ(loaded.parameters(), mlp.parameters());
}

TEST(Network, RefusesStoredSizesThatMakeNoSense) {
  std::stringstream bytes;
  cereal::PortableBinaryOutputArchive{bytes}(4, 1 << 30, 1, Activation::kRelu);
  Mlp loaded;
  EXPECT_THROW(cereal::PortableBinaryInputArchive{bytes}(loaded), Error);
}

}  // namespace
}  // namespace navmend::learn
