#pragma once

#include "navmend/jobs/logs.hpp"

namespace navmend::jobs {

Command forecast_command();

}  // namespace navmend::jobs
