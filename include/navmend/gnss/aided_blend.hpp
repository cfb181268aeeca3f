#pragma once

#include <array>

#include "navmend/gnss/horizons.hpp"
#include "navmend/gnss/motion.hpp"
#include "navmend/gnss/online_ridge.hpp"
#include "navmend/gnss/reckoning.hpp"

namespace navmend::gnss {

/// Blends dead reckoning with the prediction from fixes alone, by how each did in the trials. A
/// sensor that is no help thus loses its say. Ages count only the time in motion, so the estimate
/// stops when the robot does.
class AidedBlend {
 public:
  static constexpr std::size_t kTerms = 5;

  /// `unaided_m` is MotionBlend's prediction for the reckoning's time in motion.
  [[nodiscard]] Vec2 predict_m(const Reckoning& reckoning, const Motion& motion,
                               Vec2 unaided_m) const noexcept;

  /// Learns where a trial really went. Returns what was predicted for it before that.
  Vec2 learn(std::size_t horizon, const Reckoning& reckoning, const Motion& motion, Vec2 unaided_m,
             Vec2 travelled_m) noexcept;

 private:
  std::array<OnlineRidge<kTerms>, kHorizons> ridges_;
  std::array<ErrorLevel, kHorizons> levels_;
};

}  // namespace navmend::gnss
