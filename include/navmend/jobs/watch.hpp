#pragma once

#include "navmend/jobs/logs.hpp"

namespace navmend::jobs {

Command watch_command();

}  // namespace navmend::jobs
