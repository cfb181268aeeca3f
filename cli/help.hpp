#pragma once

#include <string>

#include "navmend/jobs/command.hpp"

namespace navmend::cli {

/// "--max-beam-error".
std::string flag_name(const Option& option);

/// "navmend repair LOG... -o OUT [FLAGS]".
std::string usage_line(const jobs::Command& command);

std::string program_help();
std::string command_help(const jobs::Command& command);

}  // namespace navmend::cli
