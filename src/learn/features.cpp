#include "learn/features.hpp"

#include <algorithm>

#include "learn/tasks.hpp"
#include "learn/trees/split_kernel.hpp"
#include "navmend/base/detail/random.hpp"
#include "navmend/core/detail/numbers.hpp"

namespace navmend::learn {
namespace {

constexpr std::size_t kEdges = kMostBins - 1;

/// Above `below` and at most `above`, also where they are neighbouring floats.
float midway(float below, float above) {
  const float middle = below / 2 + above / 2;
  return middle > below ? middle : above;
}

/// One input's values in rows spread over the whole matrix, in ascending order.
std::vector<float> sorted_sample(MatrixView inputs, std::size_t input) {
  constexpr std::size_t kSampleRows = 8 * kMostBins;
  const std::size_t count = std::min(inputs.rows, kSampleRows);
  std::vector<float> values(count);
  Random random(0);  // A fixed stride could fall in step with a pattern in the rows.
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t first = i * inputs.rows / count;
    const std::size_t end = (i + 1) * inputs.rows / count;
    values[i] = inputs.row(first + random.below(end - first))[input];
  }
  std::sort(values.begin(), values.end());
  return values;
}

/// Gives each distinct value its own bin if there are enough, and otherwise each bin an equal
/// share of the values that are left.
void place_edges(const std::vector<float>& sorted, std::size_t bins, float* edges) {
  std::vector<std::size_t> steps;
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    if (sorted[i - 1] < sorted[i]) steps.push_back(i);
  }
  std::size_t start = 0;
  for (std::size_t k = 0; k < steps.size() && bins > 1; ++k) {
    const std::size_t step = steps[k];
    const bool is_full = (step - start) * bins >= sorted.size() - start;
    if (!is_full && steps.size() - k >= bins) continue;
    *edges++ = midway(sorted[step - 1], sorted[step]);
    start = step;
    --bins;
  }
}

template <class GoesLeft>
std::size_t partition_by(GoesLeft goes_left, std::uint32_t* rows, std::size_t count,
                         std::uint32_t* spare) {
  // Each row is written to both sides, since a branch here could not be predicted.
  std::size_t left = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t row = rows[i];
    spare[i - left] = row;
    rows[left] = row;
    left += static_cast<std::size_t>(goes_left(row));
  }
  std::copy_n(spare, count - left, rows + left);
  return left;
}

}  // namespace

Features::Features(MatrixView inputs, int max_bins) : inputs_(inputs) {
  if (max_bins == 0) return;
  edges_.assign(inputs.columns * kEdges, kInff);
  parallel_each(inputs.columns, [&](std::size_t input) {
    place_edges(sorted_sample(inputs, input), max_bins, &edges_[input * kEdges]);
  });
  bins_.resize(inputs.rows * inputs.columns);
  parallel_blocks(inputs.rows, [&](std::size_t first, std::size_t count) {
    std::vector<float> values(count);
    for (std::size_t input = 0; input < inputs.columns; ++input) {
      for (std::size_t i = 0; i < count; ++i) values[i] = inputs.row(first + i)[input];
      find_bins(values.data(), count, edges(input), &bins_[input * inputs.rows + first]);
    }
  });
}

const float* Features::edges(std::size_t input) const { return &edges_[input * kEdges]; }

Cut Features::cut_between(std::size_t input, float below, float above) const {
  return {
      static_cast<std::uint32_t>(input),
      is_binned() ? edges(input)[static_cast<int>(below + above - 1) / 2] : midway(below, above)};
}

std::size_t Features::partition(const Cut& cut, std::uint32_t* rows, std::size_t count,
                                std::uint32_t* spare) const {
  if (!is_binned()) {
    return partition_by(
        [&](std::uint32_t row) { return inputs_.row(row)[cut.input] < cut.threshold; }, rows, count,
        spare);
  }
  const float* first = edges(cut.input);
  const auto last_left = std::lower_bound(first, first + kEdges, cut.threshold) - first;
  const std::uint8_t* bins = column(cut.input);
  return partition_by([=](std::uint32_t row) { return bins[row] <= last_left; }, rows, count,
                      spare);
}

}  // namespace navmend::learn
