#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace navmend::gnss {

/// The covariance of an extended Kalman filter with a few states, whose transition is written as a
/// list of its off-diagonal entries. The caller keeps the states.
template <std::size_t kStates>
class SmallFilter {
 public:
  using Vector = std::array<float, kStates>;

  explicit SmallFilter(const Vector& deviations) noexcept {
    for (std::size_t i = 0; i < kStates; ++i) p_[i][i] = deviations[i] * deviations[i];
  }

  [[nodiscard]] float covariance(std::size_t i, std::size_t j) const noexcept { return p_[i][j]; }

  /// State `to` gains `factor` times state `from`.
  void couple(std::size_t to, std::size_t from, float factor) noexcept {
    Vector& row = p_[to];
    for (std::size_t i = 0; i < kStates; ++i) row[i] += factor * p_[from][i];
    row[to] += factor * row[from];
    for (std::size_t i = 0; i < kStates; ++i) p_[i][to] = row[i];
  }

  void add_noise(std::size_t state, float variance) noexcept { p_[state][state] += variance; }

  /// Forgets all about one state.
  void reset(std::size_t state, float variance) noexcept {
    for (std::size_t i = 0; i < kStates; ++i) p_[state][i] = p_[i][state] = 0;
    p_[state][state] = variance;
  }

  /// Takes a measurement of the states' sum weighted by `h`, and returns their corrections.
  ///
  /// An innovation beyond three deviations is weighted as if it were at three. If the one before
  /// was too, with the same sign, the first state is taken to be wrong, and only its variance
  /// grows.
  Vector measure(const Vector& h, float innovation, float variance) noexcept {
    Vector ph{};
    float total = variance;
    for (std::size_t j = 0; j < kStates; ++j) {
      if (h[j] == 0) continue;
      for (std::size_t i = 0; i < kStates; ++i) ph[i] += p_[i][j] * h[j];
    }
    for (std::size_t i = 0; i < kStates; ++i) {
      if (h[i] != 0) total += h[i] * ph[i];
    }

    const float excess = std::max(innovation * innovation * (1.0F / 9) - total, 0.0F);
    if (excess > 0 && outlier_ * innovation > 0) {
      p_[0][0] += excess;
      ph[0] += excess;
    }
    outlier_ = excess > 0 ? innovation : 0;

    const float inverse = 1 / std::max(total + excess, variance);
    Vector corrections{};
    for (std::size_t i = 0; i < kStates; ++i) {
      if (ph[i] == 0) continue;
      const float gain = ph[i] * inverse;
      corrections[i] = gain * innovation;
      for (std::size_t j = 0; j <= i; ++j) p_[j][i] = p_[i][j] -= gain * ph[j];
    }
    return corrections;
  }

 private:
  std::array<Vector, kStates> p_{};
  float outlier_ = 0;
};

}  // namespace navmend::gnss
