#pragma once

#include <array>
#include <cstdint>

namespace navmend {

/// Turns a guess at the size of an error into a 95% bound, from the errors seen so far.
///
/// The caller has a `scale` for each estimate, such as recent manoeuvring or the spread of a vote,
/// and reports the true error wherever it becomes known. The bound is the scale times the 95th
/// percentile of error / scale, with the finite-sample rank of split conformal prediction.
/// Keep one calibrator per class of estimate. Trivially copyable; 400 bytes; never allocates.
class Calibrator {
 public:
  static constexpr int kBins = 96;  ///< Four per octave, for ratios from 2^-12 to 2^12.

  /// `prior_factor` serves until there are enough errors to name a 95th percentile. Old errors
  /// lose half their weight every `half_life` new ones, which is at most 4 million.
  explicit Calibrator(float prior_factor = 1, std::uint32_t half_life = 1000) noexcept;

  /// Requires a positive scale. The error's sign is ignored; NaN counts as a huge error.
  void observe(float error, float scale = 1) noexcept;

  [[nodiscard]] float bound(float scale = 1) const noexcept { return scale * quantile(0.95F); }

  /// The ratio that a new one stays under with this probability.
  [[nodiscard]] float quantile(float probability) const noexcept;

  /// How many errors the bound rests on, after forgetting.
  [[nodiscard]] std::uint32_t count() const noexcept { return total_ / kUnit; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(weights_, total_, half_life_, since_halving_, prior_factor_);
  }

 private:
  static constexpr std::uint32_t kUnit = 256;  ///< The weight of a new error.

  std::array<std::uint32_t, kBins> weights_{};
  std::uint32_t total_ = 0;
  std::uint32_t half_life_;
  std::uint32_t since_halving_ = 0;
  float prior_factor_;
};

}  // namespace navmend
