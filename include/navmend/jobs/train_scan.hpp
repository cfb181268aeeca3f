#pragma once

#include "navmend/jobs/logs.hpp"

namespace navmend::jobs {

Command train_scan_command();

}  // namespace navmend::jobs
