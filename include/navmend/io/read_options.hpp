#pragma once

#include "navmend/base/options.hpp"

namespace navmend::io {

/// Settles what a file leaves open.
struct ReadOptions {};

void describe(ReadOptions& options, OptionTable& table);

}  // namespace navmend::io
