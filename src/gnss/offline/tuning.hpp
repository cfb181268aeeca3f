#pragma once

#include <optional>
#include <vector>

#include "navmend/gnss/detail/offline/smoother.hpp"

namespace navmend::gnss {

/// Cuts trial gaps of this kind into the tracks, and fits the weights and the bound to them.
/// Empty if the tracks are too short for that. A linear model gets only its bound.
///
/// The fit is ridge regression (Hoerl and Kennard, Technometrics, 1970), iteratively reweighted for
/// the least absolute error. Trials overlap, so its folds are blocks of time (Roberts et al.,
/// Cross-Validation Strategies for Data with Temporal, Spatial, Hierarchical, or Phylogenetic
/// Structure, Ecography, 2017).
std::optional<GapModel> tune_gap_model(const std::vector<FixTrack>& tracks, const GapKind& kind);

}  // namespace navmend::gnss
