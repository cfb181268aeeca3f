#include "navmend/core/detail/calibrator.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace navmend {
namespace {

// A positive float's bits grow with its logarithm, so the exponent and the two leading bits of the
// mantissa name a bin without calling log(), which is dear on a chip with no FPU.
constexpr int kBinShift = 21;
constexpr int kFirstBin = (127 - 12) * 4;

int bin_of(float ratio) noexcept {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &ratio, sizeof bits);
  const auto bin = static_cast<int>((bits & 0x7FFFFFFFU) >> kBinShift);
  return std::clamp(bin - kFirstBin, 0, Calibrator::kBins - 1);
}

float lower_edge(int bin) noexcept {
  const auto bits = static_cast<std::uint32_t>(bin + kFirstBin) << kBinShift;
  float edge = 0;
  std::memcpy(&edge, &bits, sizeof edge);
  return edge;
}

}  // namespace

Calibrator::Calibrator(float prior_factor, std::uint32_t half_life) noexcept
    : half_life_(std::clamp<std::uint32_t>(half_life, 1, 4'000'000)), prior_factor_(prior_factor) {}

void Calibrator::observe(float error, float scale) noexcept {
  if (since_halving_++ >= half_life_) {
    since_halving_ = 1;
    total_ = 0;
    for (std::uint32_t& weight : weights_) total_ += (weight /= 2);
  }
  weights_[bin_of(error / scale)] += kUnit;
  total_ += kUnit;
}

float Calibrator::quantile(float probability) const noexcept {
  // The new error is one more among the old, so this much weight may lie above the answer.
  const float above = (1 - probability) * static_cast<float>(total_ + kUnit) - kUnit / 2.0F;
  const bool too_few = above < kUnit / 2.0F;
  auto left = too_few ? 0U : static_cast<std::uint32_t>(above);
  for (int bin = kBins - 1; bin >= 0; --bin) {
    if (weights_[bin] > left) {
      const float share = static_cast<float>(left) / static_cast<float>(weights_[bin]);
      const float top = lower_edge(bin + 1);
      const float ratio = top - share * (top - lower_edge(bin));
      return too_few ? std::max(ratio, prior_factor_) : ratio;
    }
    left -= weights_[bin];
  }
  return prior_factor_;
}

}  // namespace navmend
