#include "learn/projection.hpp"

#include <algorithm>
#include <cmath>

#include "learn/networks/dense.hpp"
#include "learn/tasks.hpp"
#include "learn/trees/split_kernel.hpp"
#include "navmend/base/detail/random.hpp"

namespace navmend::learn {
namespace {

void subtract_means(const float* row, const std::vector<float>& means, float* centered) {
  for (std::size_t i = 0; i < means.size(); ++i) {
    const float difference = row[i] - means[i];
    centered[i] = std::isnan(difference) ? 0 : difference;
  }
}

/// Gram-Schmidt on the first columns. One that adds no new direction becomes zero.
void orthonormalize(Matrix& basis, int columns) {
  const auto dot = [&basis](int a, int b) {
    double sum = 0;
    for (std::size_t i = 0; i < basis.rows(); ++i) sum += double{basis.row(i)[a]} * basis.row(i)[b];
    return sum;
  };
  constexpr double kRoundingShare = 1e-10;  // Of a squared length.
  for (int column = 0; column < columns; ++column) {
    const double before = dot(column, column);
    for (int earlier = 0; earlier < column; ++earlier) {
      const auto along = static_cast<float>(dot(column, earlier));
      for (std::size_t i = 0; i < basis.rows(); ++i) {
        basis.row(i)[column] -= along * basis.row(i)[earlier];
      }
    }
    const double after = dot(column, column);
    const double scale = after > kRoundingShare * before ? 1 / std::sqrt(after) : 0;
    for (std::size_t i = 0; i < basis.rows(); ++i) {
      basis.row(i)[column] = static_cast<float>(basis.row(i)[column] * scale);
    }
  }
}

/// Subspace iteration. Gains depend on the span alone, which settles in a few passes.
Matrix leading_directions(const Matrix& centered, int components) {
  constexpr int kPasses = 4;
  const auto rows = static_cast<int>(centered.rows());
  const auto columns = static_cast<int>(centered.columns());
  Matrix basis(columns, kSplitLanes);
  Random random(0);
  for (int i = 0; i < columns; ++i) {
    std::generate_n(basis.row(i), components, [&] { return random.uniform(-1, 1); });
  }
  Matrix scores(rows, kSplitLanes);
  for (int pass = 0; pass < kPasses; ++pass) {
    dense::multiply({centered.row(0), rows, columns, columns, 1}, basis.row(0), kSplitLanes,
                    nullptr, 0, scores.row(0));
    dense::multiply({centered.row(0), columns, rows, 1, columns}, scores.row(0), kSplitLanes,
                    nullptr, 0, basis.row(0));
    orthonormalize(basis, components);
  }
  return basis;
}

}  // namespace

std::vector<float> known_means(MatrixView matrix) {
  std::vector<double> sums(matrix.columns);
  std::vector<int> counts(matrix.columns);
  for (std::size_t row = 0; row < matrix.rows; ++row) {
    const float* values = matrix.row(row);
    for (std::size_t i = 0; i < matrix.columns; ++i) {
      const bool known = !std::isnan(values[i]);
      sums[i] += known ? values[i] : 0;
      counts[i] += static_cast<int>(known);
    }
  }
  std::vector<float> means(matrix.columns);
  for (std::size_t i = 0; i < means.size(); ++i) {
    means[i] = static_cast<float>(sums[i] / std::max(counts[i], 1));
  }
  return means;
}

Projection::Projection(MatrixView targets, int components)
    : targets_(targets.columns), width_(components == 0 ? targets.columns : kSplitLanes) {
  constexpr std::size_t kSampleRows = 1024;
  Matrix sample(0, targets_);
  const std::size_t count = std::min(targets.rows, kSampleRows);
  for (std::size_t i = 0; i < count; ++i) sample.append(targets.row(i * targets.rows / count));
  means_ = known_means(sample.view());
  if (components == 0 || targets_ <= static_cast<std::size_t>(components)) return;
  for (std::size_t i = 0; i < count; ++i) subtract_means(sample.row(i), means_, sample.row(i));
  basis_ = leading_directions(sample, components);
}

void Projection::apply(const float* rows, std::size_t count, std::size_t stride,
                       float* projected) const {
  if (basis_.rows() == 0) {
    for (std::size_t i = 0; i < count; ++i) {
      std::copy_n(rows + i * stride, targets_, projected + i * width_);
    }
    return;
  }
  dense::multiply(
      {rows, static_cast<int>(count), static_cast<int>(targets_), static_cast<int>(stride), 1},
      basis_.row(0), kSplitLanes, nullptr, 0, projected);
}

Matrix Projection::apply_centered(MatrixView targets) const {
  Matrix projected(targets.rows, width_);
  parallel_blocks(targets.rows, [&](std::size_t first, std::size_t count) {
    Matrix centered(count, targets_);
    for (std::size_t i = 0; i < count; ++i) {
      subtract_means(targets.row(first + i), means_, centered.row(i));
    }
    apply(centered.row(0), count, targets_, projected.row(first));
  });
  return projected;
}

}  // namespace navmend::learn
