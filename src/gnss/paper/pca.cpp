#include "navmend/gnss/detail/paper/pca.hpp"

#include <algorithm>

namespace navmend::gnss {
namespace {

using Triple = std::array<float, 3>;
using Matrix3 = std::array<Triple, 3>;

constexpr std::int32_t kMaxSpanMm = 1 << 25;  // 33 km, so that sums of products fit 64 bits.

std::uint32_t to_mm(float length_m) noexcept {
  constexpr auto kMaxMm = static_cast<float>(kMaxSpanMm);
  return static_cast<std::uint32_t>(std::lrint(std::clamp(length_m * 1000, -kMaxMm, kMaxMm)));
}

/// Turns axes p and q so that element (p, q) vanishes.
void jacobi_rotate(Matrix3& a, Matrix3& vectors, int p, int q) noexcept {
  const float theta = (a[q][q] - a[p][p]) / (2 * a[p][q]);
  const float t = std::copysign(1 / (std::abs(theta) + std::sqrt(theta * theta + 1)), theta);
  const float c = 1 / std::sqrt(t * t + 1);
  const Vec2 turn = {c, t * c};
  const float shift = t * a[p][q];
  a[p][p] -= shift;
  a[q][q] += shift;
  a[p][q] = a[q][p] = 0;
  const int r = 3 - p - q;
  const Vec2 rest = Vec2{a[r][p], a[r][q]} * turn;
  a[r][p] = a[p][r] = rest.x;
  a[r][q] = a[q][r] = rest.y;
  for (int i = 0; i < 3; ++i) {
    const Vec2 turned = Vec2{vectors[p][i], vectors[q][i]} * turn;
    vectors[p][i] = turned.x;
    vectors[q][i] = turned.y;
  }
}

/// Jacobi's method. Leaves the eigenvalues on a's diagonal, and returns the eigenvectors as rows.
Matrix3 diagonalise(Matrix3& a) noexcept {
  constexpr int kMaxRotations = 24;  // It converges quadratically, in about five.
  const float negligible = 1e-5F * (a[0][0] + a[1][1] + a[2][2]);
  Matrix3 vectors = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (int rotation = 0; rotation < kMaxRotations; ++rotation) {
    int p = 0;
    for (int i = 1; i < 3; ++i) {
      if (std::abs(a[i][(i + 1) % 3]) > std::abs(a[p][(p + 1) % 3])) p = i;
    }
    const int q = (p + 1) % 3;
    if (std::abs(a[p][q]) <= negligible) break;
    jacobi_rotate(a, vectors, p, q);
  }
  return vectors;
}

}  // namespace

WindowPca::WindowPca(int window, int components) noexcept
    : capacity_(window - 1), components_(std::clamp(components, 1, 3)) {}

void WindowPca::add(const FixStep& step) noexcept {
  if (step.starts_track()) count_ = slot_ = 0;
  newest_[0] += to_mm(step.move_m.x);
  newest_[1] += to_mm(step.move_m.y);
  if (std::isfinite(step.alt_m)) {
    if (std::isfinite(alt_m_)) newest_[2] += to_mm(step.alt_m - alt_m_);
    alt_m_ = step.alt_m;
  }
  rows_[slot_] = newest_;
  slot_ = (slot_ + 1) % capacity_;
  count_ = std::min(count_ + 1, capacity_);
}

WindowPca::Recovery WindowPca::recover() const noexcept {
  std::array<std::int64_t, 3> sums{};
  std::array<std::array<std::int64_t, 3>, 3> products{};
  for (int row = 0; row < count_; ++row) {
    std::array<std::int32_t, 3> x{};
    for (int i = 0; i < 3; ++i) {
      const auto from_newest = static_cast<std::int32_t>(rows_[row][i] - newest_[i]);
      x[i] = std::clamp(from_newest, -kMaxSpanMm, kMaxSpanMm);
      sums[i] += x[i];
      for (int j = 0; j <= i; ++j) products[i][j] += std::int64_t{x[i]} * x[j];
    }
  }

  // Steps 1 to 3: the mean, and the covariance of the centred rows.
  const float per_row = 1e-3F / static_cast<float>(count_);
  const float per_product = per_row * 1e-3F / static_cast<float>(std::max(count_ - 1, 1));
  Triple mean_m{};
  Triple centred_mean_m{};  // Zero, but for rounding.
  Matrix3 covariance{};
  for (int i = 0; i < 3; ++i) {
    const std::int64_t mean_mm = sums[i] / count_;
    mean_m[i] = static_cast<float>(mean_mm) * 1e-3F;
    centred_mean_m[i] = static_cast<float>(sums[i] - mean_mm * count_) * per_row;
    for (int j = 0; j <= i; ++j) {
      const std::int64_t centred = products[i][j] * count_ - sums[i] * sums[j];
      covariance[i][j] = covariance[j][i] = static_cast<float>(centred) * per_product;
    }
  }

  // FixStep 4: the components, largest first.
  const Matrix3 axes = diagonalise(covariance);
  std::array<int, 3> order = {0, 1, 2};
  for (const int i : {0, 1, 0}) {
    const auto variance = [&](int at) { return covariance[order[at]][order[at]]; };
    if (variance(i) < variance(i + 1)) std::swap(order[i], order[i + 1]);
  }

  // FixStep 5: the lost row's scores are the mean of the known rows' scores (equation 9).
  Triple lost_m = mean_m;
  float kept = 0;
  for (int k = 0; k < components_; ++k) {
    const Triple& axis = axes[order[k]];
    float score = 0;
    for (int i = 0; i < 3; ++i) score += axis[i] * centred_mean_m[i];
    for (int i = 0; i < 3; ++i) lost_m[i] += axis[i] * score;
    kept += covariance[order[k]][order[k]];
  }
  const float total = covariance[0][0] + covariance[1][1] + covariance[2][2];
  return {{{lost_m[0], lost_m[1]}, {}, alt_m_ + lost_m[2], 0}, total > 0 ? kept / total : 1};
}

}  // namespace navmend::gnss
