#pragma once

#include <cstddef>

/// The arithmetic of the neural networks. No kernel sums across lanes or fuses a multiplication
/// with an addition, so every instruction set gives the same bits.
namespace navmend::learn::dense {

/// Rows and arrays that the kernels write are padded to a multiple of this many floats.
inline constexpr int kPadding = 8;

constexpr int padded(int count) { return (count + kPadding - 1) / kPadding * kPadding; }

/// The left side of a product, with any strides so that it can be read transposed.
struct Factor {
  const float* values;
  int rows;
  int columns;
  int row_stride;
  int column_stride;
};

/// c = start + a b, where the rows of b and c are `width` wide, a padded width. The rows of `start`
/// lie `start_stride` apart: 0 repeats one row. `start` may be c, or null for zeros.
void multiply(const Factor& a, const float* b, int width, const float* start, int start_stride,
              float* c);

/// In place, to within 1e-6.
void tanh(float* values, std::size_t count);

struct AdamStep {
  float mean_decay;
  float square_decay;
  float rate;  ///< With both bias corrections.
  float keep;  ///< What the weight decay leaves of a weight.
};

void adam(const AdamStep& step, const float* slopes, std::size_t count, float* means,
          float* squares, float* parameters);

}  // namespace navmend::learn::dense
