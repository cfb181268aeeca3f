#pragma once

#include <cstddef>
#include <vector>

#include "navmend/learn/detail/matrix.hpp"

namespace navmend::learn {

/// Each column's mean over its known values; 0 where none is known.
std::vector<float> known_means(MatrixView matrix);

/// Maps targets to the few values that splits are judged on: their leading principal components.
/// Neighbouring beams move together, so little is lost, and leaves still hold every target.
class Projection {
 public:
  /// With 0 components, or no more targets than components, it only pads the rows.
  Projection(MatrixView targets, int components);

  /// Of a projected row: kSplitLanes with a last value of 0, unless `components` was 0.
  [[nodiscard]] std::size_t width() const { return width_; }

  /// Projects `count` rows with no NaN that lie `stride` apart.
  void apply(const float* rows, std::size_t count, std::size_t stride, float* projected) const;

  /// Projects all rows about their mean, which also stands in for an unknown value.
  [[nodiscard]] Matrix apply_centered(MatrixView targets) const;

 private:
  std::size_t targets_;
  std::size_t width_;
  std::vector<float> means_;
  Matrix basis_;  ///< A row per target and a column per component; empty for no projection.
};

}  // namespace navmend::learn
