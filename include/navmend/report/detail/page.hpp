#pragma once

#include <string>
#include <string_view>

#include "navmend/report/summary.hpp"

namespace navmend::report {

/// One HTML page that needs no other file and no network. `command` is the job's name, such as
/// "eval scan", and `invocation` what was typed to run it. Whatever the summary holds stays text.
std::string page(std::string_view command, std::string_view invocation, const Summary& summary);

}  // namespace navmend::report
