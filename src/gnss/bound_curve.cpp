#include "navmend/gnss/detail/bound_curve.hpp"

#include <algorithm>

#include "navmend/gnss/detail/vec2.hpp"

namespace navmend::gnss {
namespace {

constexpr std::uint32_t kHalfLifeTrials = 400;
constexpr std::uint32_t kLeastTrials = 8;  // With fewer, a horizon may only widen the curve.

constexpr float kFarMargin = 0.02F;
constexpr float kSettledShare = 0.9F;  // Of the errors of a predictor that is still settling.
constexpr float kRecentTrials = 4;
constexpr float kUsualTrials = 100;
constexpr float kUsualShare = 0.5F;
constexpr float kLeastScaleM = 0.02F;

// Before any trial: a plain receiver on a vehicle that manoeuvres briskly.
constexpr float kUntriedNoiseM = 4;
constexpr float kUntriedAccelMps2 = 2;

// The power 1.75: between a random walk of the velocity and a steady turn.
float growth(float age_ratio) noexcept {
  return age_ratio * std::sqrt(age_ratio * std::sqrt(age_ratio));
}

// How the robot moved of late says less about the far horizons than about the near ones.
float scale_at(std::size_t horizon, float scale) noexcept {
  if (horizon == 0) return scale;
  const float root = std::sqrt(scale);
  const float fourth_root = std::sqrt(root);
  return std::array{root * fourth_root, root, fourth_root}[horizon - 1];
}

// Far trials overlap, so they are fewer independent samples than their count.
float margin_for(std::size_t horizon, std::uint32_t trials) noexcept {
  return 1 +
         static_cast<float>(horizon) * (kFarMargin + 1 / static_cast<float>(trials + kLeastTrials));
}

}  // namespace

BoundCurve::BoundCurve(bool is_settling) noexcept : is_settling_(is_settling) {
  calibrators_.fill(Calibrator(0, is_settling ? kHalfLifeTrials / 8 : kHalfLifeTrials));
}

float BoundCurve::scale() const noexcept {
  return errors_seen_ < 3 ? 0 : recent_error_m_ + kUsualShare * usual_error_m_ + kLeastScaleM;
}

void BoundCurve::observe(std::size_t horizon, float age_s, float error_m, float scale) noexcept {
  if (horizon == 0) {
    follow(recent_error_m_, error_m, 1, std::min(errors_seen_, kRecentTrials));
    follow(usual_error_m_, error_m, 1, errors_seen_);
    errors_seen_ = std::min(errors_seen_ + 1, kUsualTrials);
  }
  if (scale == 0) return;
  Calibrator& calibrator = calibrators_[horizon];
  calibrator.observe(error_m, scale_at(horizon, scale));
  ages_s_[horizon] += (age_s - ages_s_[horizon]) / static_cast<float>(calibrator.count());
}

bool BoundCurve::is_calibrated() const noexcept { return calibrators_[0].count() >= kLeastTrials; }

float BoundCurve::bound_m(float age_s, float scale) const noexcept {
  float known_s = 0;
  float known_m = 0;
  for (std::size_t horizon = 0; horizon < kHorizons; ++horizon) {
    const Calibrator& calibrator = calibrators_[horizon];
    const float next_s = ages_s_[horizon];
    if (next_s <= known_s) continue;
    float next_m = calibrator.bound(scale_at(horizon, scale));
    next_m *= is_settling_ ? kSettledShare : margin_for(horizon, calibrator.count());
    next_m = std::max(next_m, known_m);
    if (calibrator.count() < kLeastTrials) {
      if (known_s == 0) break;
      next_m = std::max(next_m, known_m * growth(next_s / known_s));
    }
    if (age_s <= next_s) {
      // Before the first horizon, about a third of the error is the receiver's noise.
      if (known_s == 0) return next_m * (1 + 2 * age_s / next_s) / 3;
      const float share = (age_s - known_s) / (next_s - known_s);
      const float rate_mps = known_m / known_s + share * (next_m / next_s - known_m / known_s);
      return std::min(rate_mps * age_s, known_m + share * (next_m - known_m));
    }
    known_s = next_s;
    known_m = next_m;
  }
  if (known_s == 0) return kUntriedNoiseM + 0.5F * kUntriedAccelMps2 * age_s * age_s;
  return known_m * growth(age_s / known_s);
}

}  // namespace navmend::gnss
