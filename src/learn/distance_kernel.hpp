#pragma once

#include <cstddef>

/// Minkowski distances (the paper's eqs. 13 to 16) raised to their `power`, which spares the root.
/// An infinite power gives the largest difference, as it is.
namespace navmend::learn {

inline constexpr std::size_t kBoxPadding = 32;

float powered_distance(float power, const float* a, const float* b, std::size_t count);

/// From a point to each of `count` boxes, a multiple of kBoxPadding. `lows` and `highs` have a row
/// of `count` values per dimension; they are the same for boxes that are points.
void powered_box_distances(float power, const float* point, std::size_t dimensions,
                           const float* lows, const float* highs, std::size_t count,
                           float* distances);

}  // namespace navmend::learn
