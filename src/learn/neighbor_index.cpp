#include "learn/neighbor_index.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "learn/distance_kernel.hpp"
#include "learn/tasks.hpp"
#include "navmend/core/detail/numbers.hpp"

namespace navmend::learn {
namespace {

constexpr std::size_t kCoarseRuns = 24;
constexpr std::size_t kFineRuns = 96;
constexpr std::size_t kClusterRows = kBoxPadding;

std::size_t clusters_of(std::size_t rows) { return (rows + kClusterRows - 1) / kClusterRows; }

}  // namespace

NeighborIndex::Pooling::Pooling(std::size_t inputs, std::size_t runs, float power) {
  for (std::size_t run = 0, begin = 0; run < runs; begin = ends[run++]) {
    ends.push_back((run + 1) * inputs / runs);
    const auto length = static_cast<double>(ends[run] - begin);
    factors.push_back(length > 0 ? std::pow(length, 1 / power - 1) : 0);
  }
}

void NeighborIndex::Pooling::apply(const float* row, float* sketch) const {
  for (std::size_t run = 0, begin = 0; run < ends.size(); begin = ends[run++]) {
    const double sum = std::accumulate(row + begin, row + ends[run], 0.0);
    sketch[run] = static_cast<float>(sum * factors[run]);
  }
}

NeighborIndex::NeighborIndex(MatrixView rows, float power)
    : rows_(rows),
      power_(power),
      coarse_pooling_(rows.columns, std::min(rows.columns, kCoarseRuns), power),
      fine_pooling_(rows.columns, std::min(rows.columns, kFineRuns), power),
      order_(rows.rows),
      fine_(rows.rows, fine_pooling_.ends.size()) {
  const std::size_t dimensions = coarse_pooling_.ends.size();
  Matrix sketches(rows.rows, dimensions);
  parallel_blocks(rows.rows, [&](std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i) {
      coarse_pooling_.apply(rows.row(i), sketches.row(i));
    }
  });
  std::iota(order_.begin(), order_.end(), 0);
  cluster(sketches, 0, rows.rows);

  const std::size_t clusters = clusters_of(rows.rows);
  lows_ = highs_ = Matrix(dimensions, (clusters + kBoxPadding - 1) / kBoxPadding * kBoxPadding);
  coarse_ = Matrix(clusters * dimensions, kClusterRows);
  parallel_each(clusters, [&](std::size_t box) {
    const std::size_t first = box * kClusterRows;
    const std::size_t members = std::min(kClusterRows, rows.rows - first);
    for (std::size_t i = first; i < first + members; ++i) {
      fine_pooling_.apply(rows.row(order_[i]), fine_.row(i));
    }
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
      float* values = coarse_.row(box * dimensions + axis);
      for (std::size_t i = 0; i < members; ++i) values[i] = sketches.row(order_[first + i])[axis];
      lows_.row(axis)[box] = *std::min_element(values, values + members);
      highs_.row(axis)[box] = *std::max_element(values, values + members);
    }
  });
}

// As a k-d tree does: halves the rows along the axis on which they vary most.
void NeighborIndex::cluster(const Matrix& coarse, std::size_t begin, std::size_t end) {
  if (end - begin <= kClusterRows) return;
  std::array<double, kCoarseRuns> sums = {};
  std::array<double, kCoarseRuns> variances = {};
  for (std::size_t i = begin; i < end; ++i) {
    const float* sketch = coarse.row(order_[i]);
    for (std::size_t axis = 0; axis < coarse.columns(); ++axis) {
      sums[axis] += sketch[axis];
      variances[axis] += square(double{sketch[axis]});
    }
  }
  for (std::size_t axis = 0; axis < coarse.columns(); ++axis) {
    variances[axis] -= square(sums[axis]) / static_cast<double>(end - begin);
  }
  const float* widest =
      coarse.row(0) +
      (std::max_element(variances.data(), variances.data() + coarse.columns()) - variances.data());
  const std::size_t middle = begin + clusters_of(end - begin) / 2 * kClusterRows;
  std::nth_element(&order_[begin], &order_[middle], order_.data() + end,
                   [widest, stride = coarse.columns()](std::uint32_t a, std::uint32_t b) {
                     return widest[a * stride] < widest[b * stride];
                   });
  const std::size_t edges[] = {begin, middle, end};
  parallel_each(2, [&](std::size_t half) { cluster(coarse, edges[half], edges[half + 1]); });
}

/// The state of one query.
class NeighborIndex::Search {
 public:
  Search(const NeighborIndex& index, const float* query, std::size_t count)
      : index_(index), query_(query), count_(count) {
    index.coarse_pooling_.apply(query, coarse_.data());
    index.fine_pooling_.apply(query, fine_.data());
    for (const float value : coarse_) largest_ = std::max(largest_, std::abs(value));
    for (const float value : fine_) largest_ = std::max(largest_, std::abs(value));
  }

  std::vector<std::uint32_t> run() {
    std::vector<float> distances(index_.lows_.columns());
    powered_box_distances(index_.power_, coarse_.data(), index_.lows_.rows(), index_.lows_.row(0),
                          index_.highs_.row(0), distances.size(), distances.data());
    distances.resize(clusters_of(index_.rows_.rows));
    // The nearest boxes go first, so that the limit is tight for all the others.
    constexpr std::size_t kLeadingBoxes = 8;
    std::vector<std::uint32_t> boxes(distances.size());
    std::iota(boxes.begin(), boxes.end(), 0);
    std::partial_sort(boxes.data(), boxes.data() + std::min(kLeadingBoxes, boxes.size()),
                      boxes.data() + boxes.size(),
                      [&](auto a, auto b) { return distances[a] < distances[b]; });
    for (const std::uint32_t box : boxes) {
      if (distances[box] <= limit_) visit(box);
    }
    std::vector<std::uint32_t> rows(found_.size());
    std::transform(found_.begin(), found_.end(), rows.begin(), [](auto it) { return it.second; });
    return rows;
  }

 private:
  void visit(std::size_t box) {
    const float power = index_.power_;
    const std::size_t dimensions = index_.lows_.rows();
    const float* members = index_.coarse_.row(box * dimensions);
    std::array<float, kClusterRows> distances;
    powered_box_distances(power, coarse_.data(), dimensions, members, members, kClusterRows,
                          distances.data());
    int near = 0;
    for (const float distance : distances) near += static_cast<int>(distance <= limit_);
    if (near == 0) return;
    const std::size_t first = box * kClusterRows;
    for (std::size_t i = first; i < std::min(first + kClusterRows, index_.rows_.rows); ++i) {
      if (distances[i - first] > limit_ ||
          powered_distance(power, fine_.data(), index_.fine_.row(i), index_.fine_.columns()) >
              limit_) {
        continue;
      }
      const std::uint32_t row = index_.order_[i];
      offer({powered_distance(power, query_, index_.rows_.row(row), index_.rows_.columns), row});
    }
  }

  void offer(const std::pair<float, std::uint32_t>& candidate) {
    if (found_.size() == count_ && candidate > found_.back()) return;
    found_.insert(std::lower_bound(found_.begin(), found_.end(), candidate), candidate);
    if (found_.size() > count_) found_.pop_back();
    if (found_.size() < count_) return;
    // Widened by more than the rounding of sums and sketches, which must not rule out a neighbour.
    constexpr float kSumError = 1e-3F;
    constexpr float kSketchError = 2 * kFineRuns * std::numeric_limits<float>::epsilon();
    const float power = std::isinf(index_.power_) ? 1 : index_.power_;
    const float distance = std::pow(found_.back().first, 1 / power);
    limit_ = std::pow(distance * (1 + kSumError) + largest_ * kSketchError, power);
  }

  const NeighborIndex& index_;
  const float* query_;
  std::size_t count_;
  std::array<float, kCoarseRuns> coarse_ = {};
  std::array<float, kFineRuns> fine_ = {};
  float largest_ = 0;                                   ///< In the query's sketches.
  std::vector<std::pair<float, std::uint32_t>> found_;  ///< Powered distances and rows, ascending.
  float limit_ = kInff;                                 ///< No row beyond it can be a neighbour.
};

std::vector<std::uint32_t> NeighborIndex::nearest(const float* query, std::size_t count) const {
  return Search(*this, query, count).run();
}

}  // namespace navmend::learn
