#pragma once

#include <array>
#include <cstdint>

#include "navmend/gnss/detail/fix_step.hpp"
#include "navmend/gnss/detail/options.hpp"

namespace navmend::gnss {

/// Sliding-window PCA as Tsmots et al. (2025) give it, on east, north and up in metres.
///
/// The paper takes the lost fix's scores to be the mean of the known ones. That mean is zero, so
/// the result is the window's mean for any number of components, and lags a moving robot.
class WindowPca {
 public:
  struct Recovery {
    LinearMotion line;             ///< At rest.
    float explained_variance = 1;  ///< The share of the kept components, by equation 7.
  };

  /// `window` counts the lost fix too, and is from 3 to kMaxWindow. 0 components means 1.
  WindowPca(int window, int components) noexcept;

  void add(const FixStep& step) noexcept;

  /// Steps 1 to 5, on as much of the window as is filled. Requires a fix.
  [[nodiscard]] Recovery recover() const noexcept;

 private:
  /// Millimetres, modulo 2^32. Integer sums are exact, and cost a chip with no FPU next to nothing.
  using Regressors = std::array<std::uint32_t, 3>;

  std::array<Regressors, kMaxWindow - 1> rows_{};
  Regressors newest_{};
  int capacity_;
  int components_;
  int count_ = 0;
  int slot_ = 0;
  float alt_m_ = kNaNf;  ///< The latest that was reported.
};

}  // namespace navmend::gnss
