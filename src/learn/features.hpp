#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "navmend/learn/detail/matrix.hpp"

namespace navmend::learn {

/// A split: rows whose input is below the threshold go left (the paper's eq. 2).
struct Cut {
  std::uint32_t input = 0;
  float threshold = 0;
};

/// The inputs as trees search them: each cut into bins that hold about equally many rows, or left
/// as they are. A row's "level" is its bin, or else its value.
class Features {
 public:
  /// `max_bins` is 0 for no bins. The inputs must outlive this.
  Features(MatrixView inputs, int max_bins);

  [[nodiscard]] std::size_t rows() const { return inputs_.rows; }
  [[nodiscard]] std::size_t inputs() const { return inputs_.columns; }
  [[nodiscard]] bool is_binned() const { return !bins_.empty(); }

  /// One input's bin in every row. Requires is_binned().
  [[nodiscard]] const std::uint8_t* column(std::size_t input) const {
    return bins_.data() + input * rows();
  }

  [[nodiscard]] float level(std::size_t row, std::size_t input) const {
    return is_binned() ? static_cast<float>(column(input)[row]) : inputs_.row(row)[input];
  }

  /// The cut in the middle of the gap between two different levels.
  [[nodiscard]] Cut cut_between(std::size_t input, float below, float above) const;

  /// Moves the rows that go left to the front, keeping the order on each side, and counts them.
  /// `spare` has room for as many rows.
  std::size_t partition(const Cut& cut, std::uint32_t* rows, std::size_t count,
                        std::uint32_t* spare) const;

 private:
  [[nodiscard]] const float* edges(std::size_t input) const;

  MatrixView inputs_;
  std::vector<float> edges_;        ///< Per input, where each bin but the first starts; then +inf.
  std::vector<std::uint8_t> bins_;  ///< Column after column.
};

}  // namespace navmend::learn
