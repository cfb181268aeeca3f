#pragma once

#include "navmend/engine/detail/track_stage.hpp"
#include "navmend/report/summary.hpp"

namespace navmend::report {

/// What the scans and the map could have shown of a pose, and how it fitted, as indented lines.
Summary summarize(const localization::MonitorSummary& summary, const engine::LostOptions& options);

}  // namespace navmend::report
