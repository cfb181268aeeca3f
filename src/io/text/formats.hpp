#pragma once

#include <memory>
#include <vector>

#include "io/input.hpp"
#include "navmend/io/output.hpp"

namespace navmend::io {

/// Recognises the format by the file's content. Throws InputError, also if it is none of ours.
std::unique_ptr<Source> open_text(const Input& input);

std::vector<OutputFormat> text_outputs();

}  // namespace navmend::io
