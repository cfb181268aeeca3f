#include "navmend/gnss/detail/paper/kalman.hpp"

#include <algorithm>

namespace navmend::gnss {
namespace {

constexpr float kUnknownVelocityM2ps2 = 400;
constexpr float kMissMemoryS = 20;

}  // namespace

void Kalman::predict(Covariance& p, float dt_s) const noexcept {
  const float noise = process_noise_ * dt_s;
  p.position += dt_s * (2 * p.mixed + dt_s * (p.velocity + noise * (1.0F / 3)));
  p.mixed += dt_s * (p.velocity + 0.5F * noise);
  p.velocity += noise;
}

Kalman::Gain Kalman::correct(Covariance& p) const noexcept {
  const float inverse = 1 / (p.position + measurement_noise_);
  const Gain gain = {p.position * inverse, p.mixed * inverse};
  p = {gain.position * measurement_noise_, gain.velocity * measurement_noise_,
       p.velocity - gain.velocity * p.mixed};
  return gain;
}

void Kalman::add(const FixStep& step) noexcept {
  const Covariance first = {measurement_noise_, 0, kUnknownVelocityM2ps2};
  if (step.starts_track()) {
    line_ = {};
    horizontal_ = first;
  } else {
    predict(horizontal_, step.dt_s);
    innovation_m_ = step.move_m - line_.offset_m - line_.velocity_mps * step.dt_s;
    const Gain gain = correct(horizontal_);
    line_.offset_m = innovation_m_ * (gain.position - 1);
    line_.velocity_mps += innovation_m_ * gain.velocity;
  }

  if (!std::isfinite(line_.alt_m)) {
    line_.alt_m = step.alt_m;
    vertical_ = first;
    return;
  }
  predict(vertical_, step.dt_s);
  line_.alt_m += line_.climb_mps * step.dt_s;
  if (!std::isfinite(step.alt_m)) return;
  const float innovation_m = step.alt_m - line_.alt_m;
  const Gain gain = correct(vertical_);
  line_.alt_m += innovation_m * gain.position;
  line_.climb_mps += innovation_m * gain.velocity;
}

void KalmanBank::add(FixStep step) noexcept {
  step.alt_m = kNaNf;
  for (Kalman& filter : filters_) filter.add(step);
  if (step.starts_track() || step.after_gap) return;
  for (std::size_t i = 0; i < filters_.size(); ++i) {
    follow(misses_m_[i], filters_[i].innovation_m().norm(), step.dt_s, seen_s_);
  }
  seen_s_ = std::min(seen_s_ + step.dt_s, kMissMemoryS);
}

LinearMotion KalmanBank::line() const noexcept {
  constexpr float kLeastMissM = 1e-3F;
  const float least_m = *std::min_element(misses_m_.begin(), misses_m_.end()) + kLeastMissM;
  LinearMotion sum;
  float total = 0;
  for (std::size_t i = 0; i < filters_.size(); ++i) {
    const float weight = square(square(square(square(least_m / (misses_m_[i] + kLeastMissM)))));
    sum.offset_m += filters_[i].line().offset_m * weight;
    sum.velocity_mps += filters_[i].line().velocity_mps * weight;
    total += weight;
  }
  return {sum.offset_m / total, sum.velocity_mps / total};
}

}  // namespace navmend::gnss
