#pragma once

#include <map>
#include <string>

#include "navmend/data/sector.hpp"

namespace navmend::io {

/// A navmend config file with the blind sectors of each stream, by name.
std::string config_text(const std::map<std::string, Sectors>& blind);

/// A laser_filters chain that masks the same beams of a scanner with this fan: the parameters of
/// scan_to_scan_filter_chain for ROS 2, or with `ros1` for ROS 1.
std::string laser_filters_text(const Sectors& blind, const BeamFan& fan, bool ros1);

}  // namespace navmend::io
