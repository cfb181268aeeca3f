#pragma once

#include <memory>

#include "navmend/base/monitor.hpp"
#include "navmend/data/source.hpp"

namespace navmend::io::bag {

/// Gives each scan of TOPIC_filled the bounds that TOPIC_bound has for its stamp. Where those are
/// lost, nothing tells its estimates from its measurements, so every beam counts as an estimate
/// with no bound, and the monitor hears of it.
std::unique_ptr<Source> with_restored_bounds(std::unique_ptr<Source> bag, Monitor& monitor);

}  // namespace navmend::io::bag
