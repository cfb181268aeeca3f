#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "learn/trees/leaf_kernel.hpp"
#include "navmend/learn/detail/matrix.hpp"

namespace navmend::learn {

/// Lists of votes, one after the other.
struct Ballots {
  std::vector<Vote> votes;
  std::vector<std::uint32_t> starts = {0};  ///< With one more for the end.

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  [[nodiscard]] const Vote* begin(std::size_t list) const { return votes.data() + starts[list]; }
  [[nodiscard]] const Vote* end(std::size_t list) const { return begin(list + 1); }

  /// Ends the list that votes were being added to.
  void close() { starts.push_back(votes.size()); }
};

/// Rows of targets in 16 bits, scaled to each column's range: steps of 0.3 mm for a 20 m scanner.
/// The leaves of a whole forest, or the neighbours of KNN, vote for rows of one such table.
class TargetTable {
 public:
  TargetTable() = default;
  explicit TargetTable(MatrixView targets);

  [[nodiscard]] std::size_t rows() const { return codes_.size() / width(); }

  /// A table with a row for each list: the weighted mean of the rows that it votes for.
  [[nodiscard]] TargetTable blended(const Ballots& ballots) const;

  /// The weighted mean and standard deviation of each column's known values. Where none is known,
  /// the column's overall mean, and half its range.
  void blend(const std::vector<Vote>& votes, float* means, float* spreads) const;

  /// For what was loaded. Throws Error.
  void require_valid(std::size_t columns) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(middles_, steps_, overall_means_, codes_);
  }

 private:
  [[nodiscard]] std::size_t width() const;

  std::vector<float> middles_;  ///< A value is its column's middle plus its code times the step.
  std::vector<float> steps_;
  std::vector<float> overall_means_;
  std::vector<std::int16_t> codes_;  ///< In padded rows.
};

}  // namespace navmend::learn
