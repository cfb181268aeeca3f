#include "lidar/fill/interpolating_filler.hpp"

#include <algorithm>

#include "navmend/scan2d/detail/gaps.hpp"

namespace navmend::lidar {

using scan2d::blind_gaps;
using scan2d::Chord;
using scan2d::Gap;
using scan2d::trial_gap;

InterpolatingFiller::InterpolatingFiller(double max_bound_m) : Filler(max_bound_m) {
  calibrators_.fill(Calibrator(10, 5000));
}

Calibrator& InterpolatingFiller::calibrator_for(float error_scale_m) {
  constexpr int kLeastOctave = -6;
  const int last = static_cast<int>(calibrators_.size()) - 1;
  return calibrators_[std::clamp(std::ilogb(error_scale_m), kLeastOctave, kLeastOctave + last) -
                      kLeastOctave];
}

void InterpolatingFiller::push(Scan scan) {
  const std::vector<Gap> gaps = blind_gaps(scan);

  const Gap trial = trial_gap(scan, gaps, random_);
  widest_trial_ = std::max(widest_trial_, trial.count);
  if (const Chord chord(scan, trial); chord.exists()) {
    for (std::size_t offset = 0; offset < trial.count; ++offset) {
      const float truth_m = scan.measured_m(trial.beam(offset, scan.size()));
      if (!std::isfinite(truth_m)) continue;
      const float error_scale_m = chord.error_scale_m(offset);
      const float range_m = chord.range_m(offset);
      Calibrator& calibrator = calibrator_for(error_scale_m);
      count_trial({range_m, calibrator.bound(error_scale_m)}, truth_m);
      calibrator.observe(range_m - truth_m, error_scale_m);
    }
  }

  for (const Gap& gap : gaps) {
    const Chord chord(scan, gap);
    // Trials say nothing of a gap that is far wider than they are, or that has only one side.
    constexpr float kUntriedFactor = 2;
    const bool is_untried = !chord.has_both_ends() || gap.count > widest_trial_ * 5 / 4;
    for (std::size_t offset = 0; chord.exists() && offset < gap.count; ++offset) {
      const std::size_t beam = gap.beam(offset, scan.size());
      const float error_scale_m = chord.error_scale_m(offset);
      scan.ranges_m[beam] = chord.range_m(offset);
      scan.bounds_m[beam] = std::max(calibrator_for(error_scale_m).bound(error_scale_m),
                                     is_untried ? kUntriedFactor * error_scale_m : 0);
    }
  }
  deliver(std::move(scan));
}

}  // namespace navmend::lidar
