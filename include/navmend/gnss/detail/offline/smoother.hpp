#pragma once

#include <array>
#include <map>
#include <utility>
#include <vector>

#include "navmend/gnss/detail/offline/gap.hpp"

namespace navmend::gnss {

struct GapKind {
  float duration_s;
  float period_s;
  bool is_linear;
  Gap::Inputs inputs;
};

/// How gaps of one kind are bridged, as learnt from trial gaps.
struct GapModel {
  using Weights = std::array<float, Gap::kTerms>;

  /// The 95th percentile of error over scale, at one depth into the gap.
  struct Knot {
    float depth = 0;  ///< 4 s (1 - s), at share s of the gap.
    float factor = 0;
  };

  [[nodiscard]] Prediction predict(const Gap& gap, Time time) const;
  [[nodiscard]] Vec2 offset_m(const Gap& gap, Time time) const;
  [[nodiscard]] float bound_m(const Gap& gap, Time time) const;
  [[nodiscard]] float scale_m(float unsteadiness_m) const;

  /// Whether the gap's ends show a far harder manoeuvre than any trial's.
  [[nodiscard]] bool is_untried(const Gap& gap) const;

  /// By how much dead reckoning misses the far end, beyond what it does in the trials.
  [[nodiscard]] float excess_closure_m(const Gap& gap) const;

  bool is_linear = false;
  Weights ahead{};
  Weights sideways{};
  float duration_s = 0;        ///< Of the trials.
  float mean_error_m = kInff;  ///< On held-out trials.
  float usual_unsteadiness_m = 0;
  float most_unsteadiness_m = 0;
  float median_closure_m = 0;
  Gap::Manoeuvre tried_manoeuvre{};  ///< What several separate trials reached.
  std::vector<Knot> knots;           ///< By rising depth. Empty if there were too few trials.
};

/// Bridges a gap from both of its ends, for `auto` and `linear`. It keeps a bounded sample of the
/// log, and tunes itself for each length of gap that it meets by cutting such gaps into that
/// sample.
class Smoother {
 public:
  explicit Smoother(FixMethod method) : method_(method) {}

  /// Takes the log's epochs in order, before any call of bridge().
  void study(const FixEpoch& epoch);

  struct Bridged {
    Gap gap;
    const GapModel* model;
    AidFaults aid_faults;  ///< Why the sensors were left out, if they gave readings throughout.
  };

  /// The gap between two trusted fixes, with sensors if they help, and the model for it.
  /// `ends_error_m` is the change in the receiver's own error between them, for which no aid is
  /// blamed.
  Bridged bridge(const FixTrack& track, std::size_t before, std::size_t after, float period_s,
                 float ends_error_m);

 private:
  const GapModel& model_for(GapKind kind);

  FixMethod method_;
  std::vector<FixTrack> blocks_;  ///< Unbroken stretches, evenly spread over the log.
  std::size_t seen_ = 0;
  std::size_t block_stride_ = 1;
  /// By the length's logarithm, and the inputs.
  std::map<std::pair<long, std::pair<unsigned long, bool>>, GapModel> models_;
};

}  // namespace navmend::gnss
