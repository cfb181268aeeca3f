#pragma once

#include <functional>

#include "arguments.hpp"

namespace navmend::cli {

/// Does what `parse` says, prints the summary or the failure, and returns the exit status.
int run_program(const std::function<Invocation()>& parse);

}  // namespace navmend::cli
