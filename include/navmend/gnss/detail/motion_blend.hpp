#pragma once

#include <array>

#include "navmend/gnss/detail/horizons.hpp"
#include "navmend/gnss/detail/motion.hpp"
#include "navmend/gnss/detail/online_ridge.hpp"

namespace navmend::gnss {

/// Predicts from the fixes alone: the present velocity, plus a blend of corrections to it, such as
/// a fading turn or a return to the recent mean. The blend is learnt for each horizon, ahead and
/// sideways apart, so it finds out how noisy the receiver is and how the vehicle tends to move.
/// This is forecast combination by regression (Granger and Ramanathan, Improved Methods of
/// Combining Forecasts, Journal of Forecasting, 1984).
class MotionBlend {
 public:
  static constexpr std::size_t kTerms = 8;

  [[nodiscard]] Vec2 predict_m(const Motion& motion, float age_s) const noexcept;

  /// Learns where a trial really went. Returns what was predicted for it before that.
  Vec2 learn(std::size_t horizon, const Motion& motion, float age_s, Vec2 travelled_m) noexcept;

 private:
  std::array<OnlineRidge<kTerms>, kHorizons> ahead_;
  std::array<OnlineRidge<kTerms>, kHorizons> sideways_;
  std::array<ErrorLevel, kHorizons> levels_;
};

}  // namespace navmend::gnss
