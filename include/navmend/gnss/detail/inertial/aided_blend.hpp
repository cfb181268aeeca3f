#pragma once

#include <array>

#include "navmend/gnss/detail/horizons.hpp"
#include "navmend/gnss/detail/inertial/reckoning.hpp"
#include "navmend/gnss/detail/motion.hpp"
#include "navmend/gnss/detail/online_ridge.hpp"

namespace navmend::gnss {

/// The error of a sensor's scale, until a manoeuvre has calibrated it.
inline constexpr float kUntriedScaleError = 0.3F;

/// Blends dead reckoning with the prediction from fixes alone, by how each did in the trials. A
/// sensor that is no help thus gets no weight. Ages count only the time in motion, so the estimate
/// stops when the robot does.
class AidedBlend {
 public:
  static constexpr std::size_t kTerms = 5;

  struct Blended {
    Vec2 offset_m;
    float untried_m = 0;  ///< The error to allow for a manoeuvre beyond the trials', or 0.
  };

  /// `unaided_m` is MotionBlend's prediction for the reckoning's time in motion. The weights hold
  /// for departures from it of the size that the trials had. A larger one is a manoeuvre that only
  /// the sensors can know of, so it is followed, even by a blend that `is_unaided` otherwise.
  [[nodiscard]] Blended predict(const Reckoning& reckoning, const Motion& motion, Vec2 unaided_m,
                                float age_s, bool is_unaided) const noexcept;

  /// Learns where a trial really went. Returns what was predicted for it before that.
  Vec2 learn(std::size_t horizon, const Reckoning& reckoning, const Motion& motion, Vec2 unaided_m,
             Vec2 travelled_m) noexcept;

 private:
  std::array<OnlineRidge<kTerms>, kHorizons> ridges_;
  std::array<ErrorLevel, kHorizons> levels_;
  /// From the reckoning to the unaided prediction and to the blend: means, over the age.
  std::array<std::array<float, 2>, kHorizons> departures_mps_{};
  std::array<float, kHorizons> trials_{};
};

}  // namespace navmend::gnss
