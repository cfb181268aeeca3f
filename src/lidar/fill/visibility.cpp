#include "lidar/fill/visibility.hpp"

namespace navmend::lidar {

void VisibilityQuery::clear() {
  x_m_.clear();
  y_m_.clear();
  answered_ = 0;
}

void VisibilityQuery::clear_answers() {
  while (x_m_.size() % kMostLanes != 0) add({});
  answers_.assign(4 * x_m_.size(), 0);
}

void VisibilityQuery::ask(const std::vector<ReferenceView>& references, const BearingMask& mask,
                          float reach_m) {
  clear_answers();
  for (const ReferenceView& reference : references) add_answers(reference, mask, reach_m);
}

void VisibilityQuery::choose(const std::vector<ReferenceView>& candidates, const BearingMask& mask,
                             float reach_m, std::vector<ReferenceView>& chosen) {
  constexpr float kNeedMet = 0.3F;  // By each further view that sees a spot.
  constexpr float kSilentWorth = 0.3F;
  constexpr float kLeastGain = 0.3F;
  needs_.assign(x_m_.size(), 1);
  sees_.resize(x_m_.size());
  chosen.clear();
  for (const ReferenceView& candidate : candidates) {
    clear_answers();
    add_answers(candidate, mask, reach_m);
    const float per_weight = 1 / candidate.weight;
    float gain = 0;
    for (std::size_t i = 0; i < needs_.size(); ++i) {
      const Visibility seen = answer(i);
      sees_[i] = (seen.through + kSilentWorth * seen.silent + seen.near) * per_weight;
      gain += sees_[i] * needs_[i];
    }
    const bool is_next_in_time = candidate.recency == 1;
    if (gain < kLeastGain && !is_next_in_time) continue;
    chosen.push_back(candidate);
    for (std::size_t i = 0; i < needs_.size(); ++i) needs_[i] *= 1 - kNeedMet * sees_[i];
  }
}

}  // namespace navmend::lidar
