#pragma once

#include <memory>
#include <vector>

#include "io/bag/bag_file.hpp"
#include "io/input.hpp"

namespace navmend::io::bag {

/// The messages of a recording as samples, part after part. `first` is the first part's reader if
/// that is open already, or null.
std::unique_ptr<Source> read_recording(const Input& input, std::vector<Part> parts,
                                       std::unique_ptr<Reader> first);

}  // namespace navmend::io::bag
