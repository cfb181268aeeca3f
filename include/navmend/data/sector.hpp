// Sectors of a scanner's view, in degrees, counter-clockwise and with both ends included.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "navmend/data/scan.hpp"

namespace navmend {

/// Counter-clockwise from start to end, both included, in the scanner's own angles.
struct Sector {
  double start_deg = 0;
  double end_deg = 0;

  [[nodiscard]] double width_deg() const;
  [[nodiscard]] bool contains(double angle_deg) const;
};

using Sectors = std::vector<Sector>;

/// One per beam: 1 where it is blind.
using BeamMask = std::vector<std::uint8_t>;

/// Reads "A:B,C:D"; "none" or a blank text is no sector. Throws UsageError.
Sectors parse_sectors(std::string_view text);

/// The inverse of parse_sectors(), to a ten-thousandth of a degree.
std::string to_string(const Sectors& sectors);

BeamMask mask_of(const Sectors& sectors, const BeamFan& fan);

/// The runs of masked beams, each `margin_steps` of a step wider on both sides, from -180 to 180
/// degrees. A run across the seam of a full turn is one sector.
Sectors sectors_of(const BeamMask& mask, const BeamFan& fan, double margin_steps = 0);

}  // namespace navmend
