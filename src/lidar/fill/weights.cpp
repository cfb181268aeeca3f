// bench/fill_weights.cpp fitted the numbers in this file, and rewrites them line by line.
// docs/lidar.md names the drives.

#include "lidar/fill/weights.hpp"

namespace navmend::lidar {

const FillWeights& initial_weights() {
  static const FillWeights weights = [] {
    FillWeights w{};
    w.surface[surface_feature::kBias] = -0.65F;
    w.surface[surface_feature::kSeenFromFront] = 2.18F;
    w.surface[surface_feature::kSeenFromBack] = -0.03F;
    w.surface[surface_feature::kSeenThrough] = -0.90F;
    w.surface[surface_feature::kSeenSilent] = -0.41F;
    w.surface[surface_feature::kSeenNear] = -1.16F;
    w.surface[surface_feature::kFrontAgainstThrough] = -0.59F;
    w.surface[surface_feature::kRecency] = 0.40F;
    w.surface[surface_feature::kThroughRecency] = -0.58F;
    w.surface[surface_feature::kBestView] = 0.05F;
    w.surface[surface_feature::kOnChord] = 0.79F;
    w.surface[surface_feature::kOnFlank] = 0.99F;
    w.surface[surface_feature::kLogRange] = 0.23F;
    w.surface[surface_feature::kFacing] = 0.53F;
    w.surface[surface_feature::kInPrior] = 1.80F;
    w.surface[surface_feature::kFreeInPrior] = -1.83F;
    w.surface[surface_feature::kAppeared] = 0.15F;
    w.surface[surface_feature::kAppearedTimesThrough] = 0.20F;
    w.surface[surface_feature::kVanished] = 0.51F;
    w.surface[surface_feature::kNearAgainstThrough] = 0.76F;

    w.guess[guess_feature::kBias] = -1.96F;
    w.guess[guess_feature::kIsChord] = 0.00F;
    w.guess[guess_feature::kSeenThrough] = -0.48F;
    w.guess[guess_feature::kSeenSilent] = -0.30F;
    w.guess[guess_feature::kSeenNear] = -0.08F;
    w.guess[guess_feature::kThroughRecency] = -0.59F;
    w.guess[guess_feature::kOtherGuessesAgree] = 1.63F;
    w.guess[guess_feature::kLogDistanceFromReturn] = -1.21F;
    w.guess[guess_feature::kStraightLength] = 0.85F;
    w.guess[guess_feature::kChordError] = 0.20F;
    w.guess[guess_feature::kNovelty] = 0.01F;
    w.guess[guess_feature::kNoveltyNearby] = 0.81F;
    w.guess[guess_feature::kSurfaceBehind] = -0.65F;
    w.guess[guess_feature::kLogRange] = 0.64F;
    w.guess[guess_feature::kEverSeenThrough] = -0.44F;
    w.guess[guess_feature::kFreeInPrior] = -0.82F;

    w.interval[interval_feature::kBias] = -2.56F;
    w.interval[interval_feature::kSeenThrough] = -0.60F;
    w.interval[interval_feature::kSeenSilent] = -0.09F;
    w.interval[interval_feature::kSeenNear] = -0.53F;
    w.interval[interval_feature::kThroughRecency] = -0.09F;
    w.interval[interval_feature::kEverSeenThrough] = -0.49F;
    w.interval[interval_feature::kBeforeChord] = 0.62F;
    w.interval[interval_feature::kPastChord] = 0.66F;
    w.interval[interval_feature::kLogRange] = 0.84F;
    w.interval[interval_feature::kFreeInPrior] = -0.84F;

    w.far_off[error_feature::kBias] = -0.74F;
    w.far_off[error_feature::kAgreeing] = -1.34F;
    w.far_off[error_feature::kNearer] = -0.28F;
    w.far_off[error_feature::kNeighboursAgreeing] = -0.49F;
    w.far_off[error_feature::kSpread] = 0.39F;
    w.far_off[error_feature::kFacing] = -0.45F;
    w.far_off[error_feature::kLogRange] = 0.24F;
    w.far_off[error_feature::kJump] = 0.22F;
    w.far_off[error_feature::kDrop] = 0.05F;
    w.far_off[error_feature::kRise] = 0.15F;
    w.far_off[error_feature::kMatchFit] = -0.51F;
    w.far_off[error_feature::kIsSurface] = -0.07F;
    w.far_off[error_feature::kSeenFromFront] = -0.21F;
    w.far_off[error_feature::kUnseenWay] = 0.20F;
    w.far_off[error_feature::kRecency] = -0.09F;
    w.far_off[error_feature::kGuessesAgree] = -0.37F;
    w.far_off[error_feature::kBlocked] = 0.51F;

    w.too_far[error_feature::kBias] = -0.61F;
    w.too_far[error_feature::kAgreeing] = -0.25F;
    w.too_far[error_feature::kNearer] = 1.38F;
    w.too_far[error_feature::kNeighboursAgreeing] = -0.18F;
    w.too_far[error_feature::kSpread] = 0.10F;
    w.too_far[error_feature::kFacing] = -0.41F;
    w.too_far[error_feature::kLogRange] = 0.02F;
    w.too_far[error_feature::kJump] = 0.08F;
    w.too_far[error_feature::kDrop] = 0.22F;
    w.too_far[error_feature::kRise] = -0.18F;
    w.too_far[error_feature::kMatchFit] = 0.01F;
    w.too_far[error_feature::kIsSurface] = 0.17F;
    w.too_far[error_feature::kSeenFromFront] = -0.14F;
    w.too_far[error_feature::kUnseenWay] = -0.26F;
    w.too_far[error_feature::kRecency] = -0.26F;
    w.too_far[error_feature::kGuessesAgree] = -0.59F;
    w.too_far[error_feature::kBlocked] = 0.50F;

    w.no_return[opening_feature::kBias] = -2.90F;
    w.no_return[opening_feature::kEndsOnSurface] = -0.50F;
    w.no_return[opening_feature::kSilentWay] = 0.55F;
    w.no_return[opening_feature::kSilentEnd] = 0.77F;
    w.no_return[opening_feature::kAgreeing] = -0.72F;
    w.no_return[opening_feature::kPastReach] = 1.06F;
    w.no_return[opening_feature::kShareOfReach] = 0.59F;
    w.no_return[opening_feature::kUnseenWay] = -0.49F;
    w.no_return[opening_feature::kJump] = 0.09F;
    w.no_return[opening_feature::kRise] = 0.46F;
    w.no_return[opening_feature::kAtReach] = 0.59F;
    w.no_return[opening_feature::kNeighboursAgreeing] = -0.43F;
    return w;
  }();
  return weights;
}

}  // namespace navmend::lidar
