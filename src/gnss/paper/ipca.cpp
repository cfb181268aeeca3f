#include "navmend/gnss/detail/paper/ipca.hpp"

#include <algorithm>
#include <numeric>

namespace navmend::gnss {
namespace {

constexpr int kDefaultComponents = 7;
constexpr float kLeastStrideS = 0.35F;
constexpr int kLeastRows = 12;  // Before that, the last stride is carried on.
constexpr float kRowMemory = 500;
constexpr float kUnexplained = 1e-6F;  // The variance left outside the components, as a share.

/// Where each stretch of a row's past ends, in strides. Older ones are longer.
constexpr std::array<int, 7> kStretchEnds = {0, 1, 2, 3, 5, 9, 16};

template <class Column>
float inner(const Column& a, const Column& b) noexcept {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0F);
}

}  // namespace

LaggedPca::LaggedPca(int components) noexcept
    : components_(components > 0 ? components : kDefaultComponents) {
  for (int k = 0; k < kMaxComponents; ++k) axes_[k][k] = 1;
}

void LaggedPca::add(const FixStep& step) noexcept {
  if (step.starts_track()) {
    strides_mps_ = {};
    stride_count_ = 0;
    pending_m_ = {};
    pending_s_ = 0;
    return;
  }
  pending_m_ += step.move_m;
  pending_s_ += step.dt_s;
  if (pending_s_ < kLeastStrideS) return;
  const Vec2 velocity_mps = pending_m_ / pending_s_;
  if (stride_count_ == 0) strides_mps_.fill(velocity_mps);
  if (step.after_gap) {
    // A gap's mean velocity stands in for its strides. No row's future or near past may hold them.
    const float lost = stride_s_ > 0 ? pending_s_ / stride_s_ : 1;
    for (int i = 1; i < kStrides && static_cast<float>(i) < lost - 0.5F; ++i) {
      add_stride(velocity_mps);
      stride_count_ = 0;
    }
  } else {
    stride_s_ = pending_s_;
  }
  add_stride(velocity_mps);
  pending_m_ = {};
  pending_s_ = 0;
}

Vec2 LaggedPca::mean_mps(int newest, int oldest) const noexcept {
  const auto* first = strides_mps_.data();
  return std::accumulate(first + newest, first + oldest, Vec2{}) /
         static_cast<float>(oldest - newest);
}

// All columns but the first are changes from the latest velocity, which would else swamp them.
LaggedPca::Rows LaggedPca::past_from(int newest) const noexcept {
  Rows rows{};
  rows[0] = strides_mps_[newest];
  for (int i = 1; i < kPast; ++i) {
    rows[i] = mean_mps(newest + kStretchEnds[i], newest + kStretchEnds[i + 1]) - rows[0];
  }
  return rows;
}

void LaggedPca::add_stride(Vec2 velocity_mps) noexcept {
  std::copy_backward(strides_mps_.begin(), strides_mps_.end() - 1, strides_mps_.end());
  strides_mps_[0] = velocity_mps;
  stride_count_ = std::min(stride_count_ + 1, kStrides);
  if (stride_count_ < 2 * kLead + 1) return;

  Rows rows = past_from(kLead);
  rows[kPast] = strides_mps_[kLead - 1] - rows[0];
  rows[kPast + 1] = mean_mps(0, kLead - 1) - rows[0];
  row_count_ = std::min(row_count_ + 1, static_cast<int>(kRowMemory));
  const float share = 1 / static_cast<float>(row_count_);
  for (int i = 0; i < kColumns; ++i) {
    for (int j = 0; j <= i; ++j) {
      moments_[j][i] = moments_[i][j] += share * (dot(rows[i], rows[j]) - moments_[i][j]);
    }
  }
  refine_components();
}

void LaggedPca::refine_components() noexcept {
  for (int k = 0; k < components_; ++k) {
    Column axis{};
    for (int i = 0; i < kColumns; ++i) axis[i] = inner(moments_[i], axes_[k]);
    for (int earlier = 0; earlier < k; ++earlier) {
      const float overlap = inner(axis, axes_[earlier]);
      for (int i = 0; i < kColumns; ++i) axis[i] -= overlap * axes_[earlier][i];
    }
    variances_[k] = std::sqrt(inner(axis, axis));
    if (variances_[k] <= 1e-9F) continue;
    for (int i = 0; i < kColumns; ++i) axes_[k][i] = axis[i] / variances_[k];
  }
}

LinearMotion LaggedPca::line() const noexcept {
  LinearMotion line;
  line.velocity_mps = strides_mps_[0];
  if (row_count_ < kLeastRows || variances_[0] <= 1e-9F) return line;

  // The covariance that the components describe, conditioned on one column of the past at a time.
  std::array<Column, kColumns> covariance{};
  for (int i = 0; i < kColumns; ++i) {
    covariance[i][i] = kUnexplained * variances_[0] + variances_[components_ - 1] / 4;
    for (int j = 0; j < kColumns; ++j) {
      for (int k = 0; k < components_; ++k) {
        covariance[i][j] += variances_[k] * axes_[k][i] * axes_[k][j];
      }
    }
  }
  const Rows known = past_from(0);
  Rows expected{};
  for (int i = 0; i < kPast; ++i) {
    const Vec2 innovation = known[i] - expected[i];
    for (int j = i + 1; j < kColumns; ++j) {
      const float gain = covariance[j][i] / covariance[i][i];
      expected[j] += innovation * gain;
      for (int k = i + 1; k < kColumns; ++k) covariance[j][k] -= gain * covariance[i][k];
    }
  }
  line.velocity_mps += expected[kPast + 1];
  line.offset_m = (expected[kPast] - expected[kPast + 1]) * stride_s_;
  return line;
}

}  // namespace navmend::gnss
