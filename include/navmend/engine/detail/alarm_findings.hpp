#pragma once

#include "navmend/data/alarm.hpp"
#include "navmend/data/finding.hpp"

namespace navmend::engine {

/// What an alarm means for the user. One that was never over ends at `last`. The finding's stream
/// is left for the caller to name.
Finding finding_of(const Alarm& alarm, Time last);

}  // namespace navmend::engine
