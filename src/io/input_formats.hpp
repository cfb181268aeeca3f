#pragma once

#include <memory>
#include <string_view>

#include "io/input.hpp"

namespace navmend::io {

/// Recognises the format by the input's content. Throws InputError, also if it is none of ours.
std::unique_ptr<Source> open_input(const Input& input);

/// Whether the start of a file, after any gzip, shows a format. A table's start does not.
bool has_log_signature(std::string_view head);

}  // namespace navmend::io
