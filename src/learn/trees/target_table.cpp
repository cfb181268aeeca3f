#include "learn/trees/target_table.hpp"

#include <algorithm>
#include <cmath>

#include "learn/learners.hpp"
#include "learn/networks/dense.hpp"
#include "learn/projection.hpp"
#include "navmend/base/detail/payload.hpp"
#include "navmend/core/detail/numbers.hpp"

namespace navmend::learn {
namespace {

constexpr float kLargestCode = 32767;

std::int16_t nearest_code(float steps) {
  if (std::isnan(steps)) return kUnknownCode;
  const float within = std::clamp(steps, -kLargestCode, kLargestCode);
  return static_cast<std::int16_t>(within + std::copysign(0.5F, within));
}

}  // namespace

TargetTable::TargetTable(MatrixView targets)
    : middles_(targets.columns), steps_(targets.columns), overall_means_(known_means(targets)) {
  std::vector<float> least = overall_means_;
  std::vector<float> most = overall_means_;
  for (std::size_t row = 0; row < targets.rows; ++row) {
    const float* values = targets.row(row);
    for (std::size_t i = 0; i < targets.columns; ++i) {
      least[i] = std::min(least[i], values[i]);  // Both keep their first argument against NaN.
      most[i] = std::max(most[i], values[i]);
    }
  }
  std::vector<float> codes_per_unit(targets.columns);
  for (std::size_t i = 0; i < targets.columns; ++i) {
    middles_[i] = (least[i] + most[i]) / 2;
    steps_[i] = (most[i] - least[i]) / (2 * kLargestCode);
    codes_per_unit[i] = std::isnormal(steps_[i]) ? 1 / steps_[i] : 0;
  }
  codes_.resize(targets.rows * width());
  parallel_blocks(targets.rows, [&](std::size_t first, std::size_t count) {
    for (std::size_t row = first; row < first + count; ++row) {
      std::int16_t* codes = &codes_[row * width()];
      for (std::size_t i = 0; i < targets.columns; ++i) {
        codes[i] = nearest_code((targets.row(row)[i] - middles_[i]) * codes_per_unit[i]);
      }
    }
  });
}

std::size_t TargetTable::width() const { return dense::padded(static_cast<int>(middles_.size())); }

TargetTable TargetTable::blended(const Ballots& ballots) const {
  TargetTable table;
  table.middles_ = middles_;
  table.steps_ = steps_;
  table.overall_means_ = overall_means_;
  table.codes_.resize(ballots.size() * width());
  parallel_blocks(ballots.size(), [&](std::size_t first, std::size_t count) {
    Matrix blend(2, width());
    for (std::size_t row = first; row < first + count; ++row) {
      const Vote* votes = ballots.begin(row);
      std::int16_t* codes = &table.codes_[row * width()];
      if (ballots.end(row) - votes == 1) {
        std::copy_n(&codes_[votes->row * width()], width(), codes);
        continue;
      }
      blend_codes(codes_.data(), width(), votes, ballots.end(row) - votes, blend.row(0),
                  blend.row(1));
      std::transform(blend.row(0), blend.row(1), codes, nearest_code);
    }
  });
  return table;
}

void TargetTable::blend(const std::vector<Vote>& votes, float* means, float* spreads) const {
  const std::size_t columns = middles_.size();
  // A single tree's answer needs no blending.
  if (votes.size() == 1 && decode_codes(&codes_[votes[0].row * width()], middles_.data(),
                                        steps_.data(), columns, means)) {
    std::fill_n(spreads, columns, 0);
    return;
  }
  Matrix blend(2, width());
  blend_codes(codes_.data(), width(), votes.data(), votes.size(), blend.row(0), blend.row(1));
  const float* codes = blend.row(0);
  const float* deviations = blend.row(1);
  // The usual case comes first, in loops without a branch, which the compiler vectorises.
  int unknown = 0;
  for (std::size_t i = 0; i < columns; ++i) {
    means[i] = middles_[i] + codes[i] * steps_[i];
    unknown |= static_cast<int>(std::isnan(codes[i]));
  }
  for (std::size_t i = 0; i < columns; ++i) spreads[i] = deviations[i] * steps_[i];
  for (std::size_t i = 0; unknown != 0 && i < columns; ++i) {
    if (!std::isnan(codes[i])) continue;
    means[i] = overall_means_[i];
    spreads[i] = kLargestCode * steps_[i];
  }
}

void TargetTable::require_valid(std::size_t columns) const {
  for (const std::vector<float>* values : {&middles_, &steps_, &overall_means_}) {
    require_stored(values->size() == columns && all_moderate(*values), "broken target scales");
  }
  require_stored(*std::min_element(steps_.begin(), steps_.end()) >= 0, "broken target scales");
  require_stored(codes_.size() % width() == 0, "a broken table of targets");
}

}  // namespace navmend::learn
