#pragma once

#include <memory>
#include <string_view>

#include "io/input.hpp"

namespace navmend::io::text {

bool looks_like_carmen(std::string_view head);

/// Yields up to four scanners, the odometry and a simulator's true pose.
std::unique_ptr<Source> open_carmen(const Input& input);

}  // namespace navmend::io::text
