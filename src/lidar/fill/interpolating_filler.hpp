#pragma once

#include <array>

#include "navmend/base/detail/random.hpp"
#include "navmend/core/detail/calibrator.hpp"
#include "navmend/lidar/detail/filler.hpp"

namespace navmend::lidar {

/// The naive baseline: closes each blind gap with the chord between its ends. Causal. Its bounds
/// come from doing the same to a run of visible beams in every scan.
class InterpolatingFiller final : public Filler {
 public:
  explicit InterpolatingFiller(double max_bound_m = kInf);

  void push(Scan scan) override;

 private:
  Calibrator& calibrator_for(float error_scale_m);

  std::array<Calibrator, 8> calibrators_;  ///< One per octave of Chord::error_scale_m().
  Random random_{0};
  std::size_t widest_trial_ = 0;  ///< In beams.
};

}  // namespace navmend::lidar
