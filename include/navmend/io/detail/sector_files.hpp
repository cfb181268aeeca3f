#pragma once

#include <map>
#include <string>

#include "navmend/data/detail/body.hpp"

namespace navmend::io {

struct SavedMask {
  Sectors blind;
  Body body{};
};

/// A navmend config file with the mask of each stream, by name.
std::string config_text(const std::map<std::string, SavedMask>& masks);

/// A laser_filters chain that takes the body's echoes out of the scans of a scanner with this fan:
/// the parameters of scan_to_scan_filter_chain for ROS 2, or with `ros1` for ROS 1.
std::string laser_filters_text(const Body& body, const BeamFan& fan, bool ros1);

}  // namespace navmend::io
