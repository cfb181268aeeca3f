#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "navmend/learn/detail/matrix.hpp"

namespace navmend::learn {

/// Finds the exact nearest rows under any Minkowski distance, while reading few of them.
///
/// By Hölder's inequality, two rows are at least as far apart as their sketches: the means of runs
/// of neighbouring inputs, suitably scaled. So a row is ruled out by the box around its cluster's
/// coarse sketches, else by its own coarse sketch, else by a fine one, and only then measured.
class NeighborIndex {
 public:
  /// The rows must outlive the index. `power` is at least 1, and infinite for Chebyshev's distance.
  NeighborIndex(MatrixView rows, float power);

  /// The `count` nearest, nearest first, and among equals the earliest.
  [[nodiscard]] std::vector<std::uint32_t> nearest(const float* query, std::size_t count) const;

 private:
  class Search;

  /// Where each run of inputs ends, and the factor from its sum to its part of the sketch.
  struct Pooling {
    Pooling(std::size_t inputs, std::size_t runs, float power);
    void apply(const float* row, float* sketch) const;

    std::vector<std::size_t> ends;
    std::vector<double> factors;
  };

  void cluster(const Matrix& coarse, std::size_t begin, std::size_t end);

  MatrixView rows_;
  float power_;
  Pooling coarse_pooling_;
  Pooling fine_pooling_;
  std::vector<std::uint32_t> order_;  ///< The rows, cluster by cluster.
  Matrix lows_;                       ///< A row per dimension, and a column per cluster.
  Matrix highs_;
  Matrix coarse_;  ///< Per cluster, a row per dimension and a column per member.
  Matrix fine_;    ///< A row per entry of order_.
};

}  // namespace navmend::learn
