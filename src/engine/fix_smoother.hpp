#pragma once

#include <array>
#include <map>
#include <vector>

#include "engine/fix_gap.hpp"

namespace navmend::engine {

/// How gaps of one length are bridged, as learnt from trial gaps.
struct GapModel {
  using Weights = std::array<float, Gap::kTerms>;

  /// The 95th percentile of error over scale, at one depth into the gap.
  struct Knot {
    float depth = 0;  ///< 4 s (1 - s), at share s of the gap.
    float factor = 0;
  };

  [[nodiscard]] gnss::Vec2 offset_m(const Gap& gap, Time time) const;
  [[nodiscard]] float scale_m(const Gap& gap) const;
  [[nodiscard]] float bound_m(const Gap& gap, Time time) const;

  bool is_linear = false;
  Weights ahead{};
  Weights sideways{};
  float duration_s = 0;  ///< Of the trials.
  float usual_unrest_m = 0;
  std::vector<Knot> knots;  ///< By rising depth. Empty if there were too few trials.
};

/// Bridges a gap from both of its ends, for `auto` and `linear`. It keeps a bounded sample of the
/// log, and tunes itself for each length of gap that it meets by cutting such gaps into that
/// sample.
class FixSmoother {
 public:
  explicit FixSmoother(FixMethod method) : method_(method) {}

  /// Takes the log's epochs in order, before any call of guess().
  void study(const FixEpoch& epoch);

  [[nodiscard]] gnss::Guess guess(const Gap& gap, float period_s, Time time);

 private:
  const GapModel& model_for(float duration_s, float period_s);

  FixMethod method_;
  std::vector<FixTrack> blocks_;  ///< Unbroken stretches, evenly spread over the log.
  std::size_t seen_ = 0;
  std::size_t block_stride_ = 1;
  std::map<int, GapModel> models_;  ///< By the logarithm of the length.
};

}  // namespace navmend::engine
