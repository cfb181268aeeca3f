#pragma once

#include <vector>

#include "lidar/blind/view_filter.hpp"
#include "navmend/data/detail/body.hpp"

namespace navmend::lidar {

/// The steady echo of one beam over some scans.
struct BeamEcho {
  std::size_t beam = 0;
  float range_m = kInff;  ///< +inf if it has none, and 0 if it is too close to measure.
  float tolerance_m = 0;  ///< A return further than this from that range is something else.
  float share = 0;        ///< Of the scans, those that have it.
  float purity = 0;       ///< Of the returns, those that are it.

  [[nodiscard]] bool exists() const { return std::isfinite(range_m); }
};

/// The commonest range up to `max_body_m`, if it is in half of the scans or recurs throughout
/// them. A passer-by's does neither. The scans are in order of time.
BeamEcho fit_echo(const std::vector<Ranges>& scans, std::size_t beam, double max_body_m);

/// Whether these neighbouring echoes move to and fro together. What is fixed to the robot varies
/// only by each beam's own noise; a person or a vehicle that the robot follows does not.
bool sways(const std::vector<Ranges>& scans, const std::vector<BeamEcho>& echoes);

/// Whether two neighbouring beams lie on one surface. Two without a return do.
bool is_one_surface(float a_m, float b_m);

/// The bands that hold these echoes, given counter-clockwise. Each beam reaches half a step to
/// either side, and one without an echo is silent.
Body bands_of(const std::vector<BeamEcho>& echoes, const BeamFan& fan);

/// How far counter-clockwise from a sector's start an angle lies; about 0 for one just before it.
double offset_in(const Sector& sector, double angle_deg);

/// The beams inside a sector, counter-clockwise.
std::vector<std::size_t> beams_in(const Sector& sector, const BeamFan& fan);

}  // namespace navmend::lidar
