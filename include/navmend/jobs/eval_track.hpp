#pragma once

#include "navmend/jobs/logs.hpp"

namespace navmend::jobs {

Command eval_track_command();

}  // namespace navmend::jobs
