#pragma once

#include <memory>
#include <vector>

#include "navmend/data/source.hpp"

namespace navmend::io {

/// Interleaves sources by log time, and joins or tells apart their streams as Log describes.
std::unique_ptr<Source> merge_sources(std::vector<std::unique_ptr<Source>> sources);

}  // namespace navmend::io
