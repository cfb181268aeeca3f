#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "navmend/node/transport.hpp"

/// All that needs roscpp, whose headers are slow to compile.
namespace navmend::ros1 {

/// Starts roscpp, and returns the words that are no remappings. Throws UsageError.
std::vector<std::string> init(int argc, char** argv);

/// /use_sim_time and the node's private parameters, each with its value as a flag would spell it.
/// Waits for the master. Throws UsageError.
std::vector<std::pair<std::string, std::string>> read_parameters();

std::unique_ptr<node::Transport> connect();

}  // namespace navmend::ros1
