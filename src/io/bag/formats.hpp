#pragma once

#include <memory>
#include <vector>

#include "io/input.hpp"
#include "navmend/io/output.hpp"

namespace navmend::io {

/// Null if the input is a file whose content is no bag's. Throws InputError.
std::unique_ptr<Source> open_bag(const Input& input);

std::vector<OutputFormat> bag_outputs();

}  // namespace navmend::io
