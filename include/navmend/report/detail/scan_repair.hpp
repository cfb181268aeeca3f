#pragma once

#include "navmend/engine/detail/fill_stage.hpp"
#include "navmend/report/summary.hpp"

namespace navmend::report {

/// What `repair` did to one scan stream, as indented lines below the stream's name.
Summary summarize(const engine::ScanSummary& summary);

/// What a saved map leaves out.
Summary summarize(const DrawnMap& map);

}  // namespace navmend::report
