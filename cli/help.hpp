#pragma once

#include <string>

#include "navmend/jobs/detail/command.hpp"

namespace navmend::cli {

std::string program_help();
std::string command_help(const jobs::Command& command);

}  // namespace navmend::cli
