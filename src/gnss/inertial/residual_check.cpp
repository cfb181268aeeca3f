#include "navmend/gnss/detail/inertial/residual_check.hpp"

#include <algorithm>
#include <cmath>

namespace navmend::gnss {
namespace {

constexpr float kPeakWindowS = 10;
constexpr int kLearningWindows = 3;  // The first is ignored, since the filters are settling.
constexpr float kPeakFactor = 1.5F;
constexpr float kMostPeakRise = 1.3F;  // From one window to the next.
constexpr float kMostPeakFall = 0.93F;
constexpr float kFailingS = 4;

}  // namespace

void ResidualCheck::add(float residual, float tolerance, float dt_s) noexcept {
  const float size = std::abs(residual);
  const bool has_learnt = windows_ >= kLearningWindows;
  failing_s_ = has_learnt && size > kPeakFactor * usual_peak_ + tolerance
                   ? kFailingS
                   : std::max(failing_s_ - dt_s, 0.0F);
  peak_ = std::max(peak_, size);
  window_s_ += dt_s;
  if (window_s_ < kPeakWindowS) return;
  if (has_learnt) {
    usual_peak_ = std::clamp(peak_, kMostPeakFall * usual_peak_,
                             kMostPeakRise * usual_peak_ + 0.5F * tolerance);
  } else if (windows_++ > 0) {
    usual_peak_ = std::max(usual_peak_, peak_);
  }
  peak_ = window_s_ = 0;
}

void StepCheck::add(float reading, float tolerance, float dt_s) noexcept {
  const float change = reading - reading_;
  check_.add(std::min(std::abs(change), std::abs(change - change_)), tolerance, dt_s);
  reading_ = reading;
  change_ = change;
}

}  // namespace navmend::gnss
