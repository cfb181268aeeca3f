#pragma once

#include <cstddef>
#include <cstdint>

#include "navmend/learn/detail/matrix.hpp"

/// The arithmetic on rows of targets. Widths are dense::padded(). Floats are never summed
/// across lanes, so every instruction set gives the same bits.
namespace navmend::learn {

inline constexpr std::int16_t kUnknownCode = -32768;

/// A row of a table, and how much it counts.
struct Vote {
  std::uint32_t row = 0;
  float weight = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(row, weight);
  }
};

/// The weighted mean and standard deviation of each column's known codes; NaN where there is none.
void blend_codes(const std::int16_t* table, std::size_t width, const Vote* votes, std::size_t count,
                 float* means, float* deviations);

/// values = middles + codes * steps, for any count. False if a code is unknown.
bool decode_codes(const std::int16_t* codes, const float* middles, const float* steps,
                  std::size_t count, float* values);

/// Whether each of any count of values is a number of at most `limit` in size.
bool all_within(const float* values, std::size_t count, float limit);

/// Adds the weighted rows to `sums`.
void add_steps(const std::int8_t* table, std::size_t width, const Vote* votes, std::size_t count,
               float* sums);

/// Sums each column's known values over `rows`, and the weights that they had. A value beyond
/// `limit` has its weight cut by limit / |value|: one step of Huber's M-estimator.
void sum_known(MatrixView matrix, const std::uint32_t* rows, std::size_t count,
               const std::uint32_t* weights, float limit, float* sums, float* totals);

void subtract_from_rows(const float* step, const std::uint32_t* rows, std::size_t count,
                        Matrix& matrix);

/// Clamps to between -limit and limit, and turns NaN into 0.
void clip_known(const float* values, std::size_t count, float limit, float* clipped);

/// For each of `width` columns of the given rows, the least value at which the weights of the
/// values up to it reach half of all the weights.
void weighted_medians(const float* table, std::size_t width, const Vote* votes, std::size_t count,
                      float* medians);

}  // namespace navmend::learn
