#pragma once

#include <array>
#include <cstdint>

namespace navmend::lidar {

// The features of the logistic models. hit_model.cpp and beam_bounds.cpp say how each is measured.

/// Of a surface that views or the prior map have.
namespace surface_feature {
enum Index : std::uint8_t {
  kBias,
  kSeenFromFront,
  kSeenFromBack,
  kSeenThrough,
  kSeenSilent,
  kSeenNear,
  kFrontAgainstThrough,
  kRecency,
  kThroughRecency,
  kBestView,
  kOnChord,
  kOnFlank,
  kLogRange,
  kFacing,
  kInPrior,
  kFreeInPrior,
  kAppeared,
  kAppearedTimesThrough,
  kVanished,
  kNearAgainstThrough
};
}

/// Of a surface that is extrapolated from beside the gap.
namespace guess_feature {
enum Index : std::uint8_t {
  kBias,
  kIsChord,
  kSeenThrough,
  kSeenSilent,
  kSeenNear,
  kThroughRecency,
  kOtherGuessesAgree,
  kLogDistanceFromReturn,
  kStraightLength,
  kChordError,
  kNovelty,
  kNoveltyNearby,
  kSurfaceBehind,
  kLogRange,
  kEverSeenThrough,
  kFreeInPrior
};
}

/// Of an interval of a beam, where something unseen may stand.
namespace interval_feature {
enum Index : std::uint8_t {
  kBias,
  kSeenThrough,
  kSeenSilent,
  kSeenNear,
  kThroughRecency,
  kEverSeenThrough,
  kBeforeChord,
  kPastChord,
  kLogRange,
  kFreeInPrior
};
}

/// Of an estimate, for the risk of an error.
namespace error_feature {
enum Index : std::uint8_t {
  kBias,
  kAgreeing,
  kNearer,
  kNeighboursAgreeing,
  kSpread,
  kFacing,
  kLogRange,
  kJump,
  kDrop,
  kRise,
  kMatchFit,
  kIsSurface,
  kSeenFromFront,
  kUnseenWay,
  kRecency,
  kGuessesAgree,
  kBlocked
};
}

/// Of an estimate, for the chance of no return.
namespace opening_feature {
enum Index : std::uint8_t {
  kBias,
  kEndsOnSurface,
  kSilentWay,
  kSilentEnd,
  kAgreeing,
  kPastReach,
  kShareOfReach,
  kUnseenWay,
  kJump,
  kRise,
  kAtReach,
  kNeighboursAgreeing
};
}

/// The weights of the map filler's logistic models, by the features above. Unused ones are 0.
struct FillWeights {
  using Vector = std::array<float, 20>;

  Vector surface;  ///< The chance that a beam which comes this far ends here. So are the next two.
  Vector guess;
  Vector interval;
  Vector far_off;  ///< By error_feature, like the next.
  Vector too_far;
  Vector no_return;  ///< By opening_feature.
};

/// Where learning on each log starts.
const FillWeights& initial_weights();

}  // namespace navmend::lidar
