#pragma once

#include "navmend/jobs/logs.hpp"

namespace navmend::jobs {

Command eval_scan_command();

}  // namespace navmend::jobs
