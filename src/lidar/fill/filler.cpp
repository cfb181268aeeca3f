#include "navmend/lidar/detail/filler.hpp"

namespace navmend::lidar {

Scan with_blind_beams(Scan scan, const BeamMask& blind) {
  scan.bounds_m.resize(scan.size());
  for (std::size_t beam = 0; beam < scan.size(); ++beam) {
    if (blind[beam] != 0 || scan.bounds_m[beam] > 0) {
      scan.ranges_m[beam] = scan.bounds_m[beam] = kNaNf;
      if (beam < scan.intensities.size()) scan.intensities[beam] = 0;
    } else {
      scan.bounds_m[beam] = 0;
    }
  }
  return scan;
}

Decision decide(Scan& scan, std::size_t beam, double max_bound_m) {
  const Decision decision = decide({scan.range_m(beam), scan.bounds_m[beam]}, max_bound_m);
  if (decision != Decision::kGiven) scan.ranges_m[beam] = scan.bounds_m[beam] = kNaNf;
  return decision;
}

std::optional<Scan> Filler::pop() {
  if (ready_.empty()) return std::nullopt;
  std::optional<Scan> scan = std::move(ready_.front());
  ready_.pop_front();
  return scan;
}

void Filler::count_trial(const Estimate& estimate, float truth_m) {
  const float error_m = std::abs(estimate.range_m - truth_m);
  if (!std::isfinite(error_m) || decide(estimate, max_bound_m_) != Decision::kGiven) return;
  ++record_.trials;
  if (error_m <= estimate.bound_m) ++record_.trials_within_bound;
}

void Filler::count_scan(bool lost, bool in_prior_map) {
  if (lost) ++record_.lost_scans;
  if (in_prior_map) ++record_.scans_in_prior_map;
}

}  // namespace navmend::lidar
