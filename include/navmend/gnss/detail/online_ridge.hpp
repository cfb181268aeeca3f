#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace navmend::gnss {

struct RidgeTuning {
  float memory_trials;
  float prior_trials;  ///< The pull of the weights towards 0, as a number of typical trials.
  float noise;         ///< A term much smaller than this keeps a weight near 0.
};

/// The usual size of a regression's errors, in metres.
class ErrorLevel {
 public:
  /// The weight for a row with this error. Its inverse minimises the mean error rather than the
  /// mean square, so that one sharp turn or wild fix does not set the blend.
  float weigh(float error) noexcept {
    mean_ += (error - mean_) * 0.05F;
    return 1 / (error + noise());
  }

  [[nodiscard]] float noise() const noexcept { return 0.3F * mean_ + 0.005F; }

 private:
  float mean_ = 0;
};

/// Weighted ridge regression that learns a row at a time and forgets old rows. It keeps the normal
/// equations and improves the weights by coordinate descent, which unlike recursive least squares
/// cannot diverge in single precision. See Friedman, Hastie and Tibshirani, Regularization Paths
/// for Generalized Linear Models via Coordinate Descent, Journal of Statistical Software, 2010.
template <std::size_t kTerms>
class OnlineRidge {
 public:
  using Regressors = std::array<float, kTerms>;

  [[nodiscard]] const Regressors& weights() const noexcept { return weights_; }

  void add(const Regressors& row, float target, float weight) noexcept {
    weight *= growth_;
    total_weight_ += weight;
    for (std::size_t i = 0; i < kTerms; ++i) {
      if (row[i] == 0) continue;
      const float weighted = row[i] * weight;
      moments_[i] += weighted * target;
      for (std::size_t j = 0; j <= i; ++j) gram_[index(i, j)] += weighted * row[j];
    }
  }

  /// Ends a trial of one or more rows.
  void solve(const RidgeTuning& tuning) noexcept {
    trials_ += growth_;
    const float pull = tuning.prior_trials * growth_ / trials_;
    const float floor = tuning.noise * tuning.noise * total_weight_ * pull;
    for (std::size_t i = 0; i < kTerms; ++i) {
      if (gram_[index(i, i)] == 0) continue;
      const float ridge = gram_[index(i, i)] * pull + floor;
      float rest = moments_[i];
      for (std::size_t j = 0; j < i; ++j) rest -= gram_[index(i, j)] * weights_[j];
      for (std::size_t j = i + 1; j < kTerms; ++j) rest -= gram_[index(j, i)] * weights_[j];
      weights_[i] = std::clamp(rest / (gram_[index(i, i)] + ridge), -kMaxWeight, kMaxWeight);
    }
    forget(tuning.memory_trials);
  }

 private:
  static constexpr float kMaxWeight = 2;

  static constexpr std::size_t index(std::size_t i, std::size_t j) { return i * (i + 1) / 2 + j; }

  /// New rows count ever more, which is cheaper than making all the old ones count less.
  void forget(float memory_trials) noexcept {
    constexpr float kMaxGrowth = 1024;
    growth_ += growth_ / memory_trials;
    if (growth_ < kMaxGrowth) return;
    for (float& sum : gram_) sum *= 1 / kMaxGrowth;
    for (float& sum : moments_) sum *= 1 / kMaxGrowth;
    for (float* sum : {&total_weight_, &trials_, &growth_}) *sum *= 1 / kMaxGrowth;
  }

  std::array<float, kTerms*(kTerms + 1) / 2> gram_{};
  Regressors moments_{};
  Regressors weights_{};
  float total_weight_ = 0;
  float trials_ = 0;
  float growth_ = 1;
};

}  // namespace navmend::gnss
