#pragma once

#include <string>
#include <vector>

#include "navmend/data/finding.hpp"
#include "navmend/engine/detail/scan_survey.hpp"

namespace navmend::engine {

/// The `stale_mask` finding for one span. Its stream is left for the caller to name.
Finding finding_of(const lidar::StaleSpan& span);

/// What a user should know of the body, its loads and the given sectors, likewise.
std::vector<Finding> findings_of(const ScannerProfile& profile);

/// The parts of a body, placed in the robot's base frame, or without a mount in the scanner's.
std::vector<BodyPart> parts_of(const Body& body, const ScannerProfile& profile);

}  // namespace navmend::engine
