#pragma once

#include <algorithm>

#include "navmend/gnss/detail/vec2.hpp"

namespace navmend::gnss {

/// The noise of the fixes' velocity along one axis, from how a filter's innovations change in a
/// second. Their size would not do: a diverged filter would take its own error for noise, and never
/// recover.
class VelocityNoise {
 public:
  void add(float innovation_mps, float dt_s) noexcept {
    constexpr float kMemoryS = 10;
    since_s_ += dt_s;
    if (since_s_ < 0.9F) return;
    const float seen_m2ps2 = 0.5F * square(innovation_mps - last_mps_);
    follow(variance_m2ps2_, std::min(seen_m2ps2, 9 * variance_m2ps2()), 1, kMemoryS);
    last_mps_ = innovation_mps;
    since_s_ = 0;
  }

  [[nodiscard]] float variance_m2ps2() const noexcept { return variance_m2ps2_ + 1e-3F; }

  /// For one of a run of fixes `dt_s` apart. Those within half a second share their errors.
  [[nodiscard]] float variance_m2ps2(float dt_s) const noexcept {
    return variance_m2ps2() * std::max(0.5F / dt_s, 1.0F);
  }

 private:
  float variance_m2ps2_ = 0.1F;
  float last_mps_ = 0;
  float since_s_ = 0;
};

}  // namespace navmend::gnss
