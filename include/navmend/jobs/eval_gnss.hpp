#pragma once

#include "navmend/jobs/logs.hpp"

namespace navmend::jobs {

Command eval_gnss_command();

}  // namespace navmend::jobs
