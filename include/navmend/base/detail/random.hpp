#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>

namespace navmend {

/// Seeded random numbers (SplitMix64). Unlike those of <random>, the distributions are the same
/// with every standard library.
class Random {
 public:
  /// Each `stream` of a seed is its own sequence. Give a parallel task its index, and the result
  /// does not depend on the number of threads.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : state_(mix(mix(seed + kStep) + stream)) {}

  std::uint64_t bits() { return mix(state_ += kStep); }

  /// From 0 up to, but not including, 1.
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }

  /// From 0 up to, but not including, `count`, which is below 2^32.
  std::size_t below(std::size_t count) { return ((bits() >> 32) * count) >> 32; }

  bool chance(double probability) { return uniform() < probability; }

  double normal(double mean = 0, double deviation = 1);

  template <class Range>
  void shuffle(Range& range) {
    for (std::size_t i = std::size(range); i > 1; --i) std::swap(range[i - 1], range[below(i)]);
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(state_, spare_, has_spare_);
  }

 private:
  static constexpr std::uint64_t kStep = 0x9E3779B97F4A7C15;

  static constexpr std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }

  std::uint64_t state_;
  double spare_ = 0;  ///< Normal deviates come in pairs.
  bool has_spare_ = false;
};

}  // namespace navmend
