#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

/// The tuned split search. One SIMD vector of 16-bit integers holds a row's 15 target components
/// and its weight, so adding a row to a histogram is one instruction, and every instruction set
/// gives the same sums.
namespace navmend::learn {

inline constexpr int kMostBins = 64;  ///< A 64-bit mask marks the bins that a node occupies.
inline constexpr int kSplitLanes = 16;
inline constexpr int kMostComponents = kSplitLanes - 1;
/// With more weight in a node, 16 bits would round its rows too coarsely.
inline constexpr std::uint32_t kMostKernelWeight = 4096;
/// Histograms that are filled side by side, which hides the latency of each.
inline constexpr std::size_t kInputsAtOnce = 4;

struct alignas(32) SplitLanes {
  std::int16_t lane[kSplitLanes];
};

/// A node's rows as the kernel sees them, and its working memory.
struct KernelNode {
  const std::uint32_t* rows = nullptr;
  const std::uint32_t* weights = nullptr;  ///< One per entry of `rows`.
  std::size_t count = 0;
  std::uint32_t total_weight = 0;

  std::array<SplitLanes, kMostKernelWeight> lanes;  ///< One per row, from center_targets().
  /// By the weight on the left: what turns the squared left sum into the gain; 0 forbids the split.
  std::array<float, kMostKernelWeight + 1> gain_factors;
  std::array<SplitLanes, kInputsAtOnce* kMostBins> histograms = {};  ///< Zero between searches.
};

struct KernelSplit {
  float gain = 0;         ///< In the lanes' units, squared. 0 if there is no split.
  std::size_t index = 0;  ///< Among the columns that were searched.
  int below = 0;          ///< The last occupied bin on the left,
  int above = 0;          ///< and the first on the right.
};

/// Fills `node.lanes` with the rows' weighted deviations from the node's mean, given kSplitLanes
/// floats per row of which the last is 0. Returns the factor that they were scaled by, or 0 if all
/// rows have the same targets.
float center_targets(const float* targets, KernelNode& node);

/// The split with the highest gain, and among equals the widest gap. `columns` are the bins of
/// `count` inputs, repeated or padded up to a multiple of kInputsAtOnce.
KernelSplit search_bins(const std::uint8_t* const* columns, std::size_t count, KernelNode& node);

/// For `count` values, how many of the kMostBins - 1 `edges` are at most that value.
void find_bins(const float* values, std::size_t count, const float* edges, std::uint8_t* bins);

}  // namespace navmend::learn
