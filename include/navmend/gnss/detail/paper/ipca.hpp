#pragma once

#include <array>

#include "navmend/gnss/detail/fix_step.hpp"
#include "navmend/gnss/detail/options.hpp"

namespace navmend::gnss {

/// Incremental PCA over lagged displacements.
///
/// A row is one axis's velocity over some stretches of the past and two of the future. Each fix
/// updates the rows' second moments, and refines the leading components by one step of subspace
/// iteration. In an outage the past gives the scores, and the scores give the future.
class LaggedPca {
 public:
  /// 0 components means the default.
  explicit LaggedPca(int components) noexcept;

  void add(const FixStep& step) noexcept;

  /// Horizontal only.
  [[nodiscard]] LinearMotion line() const noexcept;

 private:
  static constexpr int kPast = 6;
  static constexpr int kColumns = kPast + 2;
  static constexpr int kLead = 3;  ///< Strides in a row's future.
  static constexpr int kStrides = 16 + kLead;
  using Column = std::array<float, kColumns>;
  using Rows = std::array<Vec2, kColumns>;  ///< East's row and north's.

  void add_stride(Vec2 velocity_mps) noexcept;
  [[nodiscard]] Vec2 mean_mps(int newest, int oldest) const noexcept;
  [[nodiscard]] Rows past_from(int newest) const noexcept;
  void refine_components() noexcept;

  int components_;
  std::array<Vec2, kStrides> strides_mps_{};  ///< Newest first.
  int stride_count_ = 0;
  int row_count_ = 0;
  float stride_s_ = 0;
  Vec2 pending_m_;  ///< Fast receivers' steps are joined into strides.
  float pending_s_ = 0;
  std::array<Column, kColumns> moments_{};
  std::array<Column, kMaxComponents> axes_{};
  std::array<float, kMaxComponents> variances_{};
};

}  // namespace navmend::gnss
