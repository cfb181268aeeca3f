#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "lidar/learned/scan_layout.hpp"
#include "navmend/core/detail/calibrator.hpp"

namespace navmend::lidar {

/// What hints at the size of one estimate's error. Each is in metres, and at least 0.
struct Symptoms {
  enum Kind : std::uint8_t {
    kConstant,
    kRange,
    kSpread,       ///< Among the trees or neighbours.
    kEdgeMisfit,   ///< How far the scan's estimates miss the measured beams next to them: the mean,
    kEdgeMedian,   ///< and the median. A scene that the model does not know fits nowhere.
    kRoughness,    ///< Of the estimates around this one.
    kOffStraight,  ///< From a straight wall across the sector.
    kUnseenStep,   ///< The step in range across the sector, times the angle to its nearer edge.
    kUnseenArc,    ///< The range times that angle.
    kNovelty,      ///< From FamiliarScenes.
    kKinds
  };

  std::array<float, kKinds> sizes_m = {};
};

/// For each target of one scan, given the regressor's inputs, outputs and spreads.
std::vector<Symptoms> symptoms_of(const ScanLayout& layout, const float* inputs,
                                  const float* estimates_m, const float* spreads_m,
                                  const float* walls_m, float novelty_m);

/// Turns symptoms into 95% bounds: a fitted sum of them guesses the error's size, and a Calibrator
/// for each class of guess scales that.
class LearnedBounds {
 public:
  struct Trial {
    Symptoms symptoms;
    float error_m = 0;  ///< Absolute.
  };

  LearnedBounds() = default;

  /// From estimates for scans that the regressor had not seen.
  explicit LearnedBounds(const std::vector<Trial>& trials);

  [[nodiscard]] float bound_m(const Symptoms& symptoms) const;

  void write(PayloadWriter& archive) const { archive(weights_, factors_, usual_novelty_m_); }
  static LearnedBounds read(PayloadReader& archive);

 private:
  static constexpr std::size_t kClasses = 10;

  [[nodiscard]] float guess_m(const Symptoms& symptoms) const;
  void fit_weights(const std::vector<Trial>& trials);

  std::array<float, Symptoms::kKinds> weights_ = {};
  std::array<float, kClasses> factors_ = {};  ///< From a guess to its bound, per octave of guess.
  float usual_novelty_m_ = 0;                 ///< Nine in ten of the trials had less.
};

}  // namespace navmend::lidar
