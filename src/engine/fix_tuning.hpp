#pragma once

#include <optional>
#include <vector>

#include "engine/fix_smoother.hpp"

namespace navmend::engine {

/// Cuts trial gaps of this kind into the tracks, and fits the weights and the bound to them.
/// Empty if the tracks are too short for that. A linear model gets only its bound.
std::optional<GapModel> tune_gap_model(const std::vector<FixTrack>& tracks, const GapKind& kind);

}  // namespace navmend::engine
