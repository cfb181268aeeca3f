#pragma once

#include "navmend/jobs/logs.hpp"

namespace navmend::jobs {

Command train_track_command();

}  // namespace navmend::jobs
