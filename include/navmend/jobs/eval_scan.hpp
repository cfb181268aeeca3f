// `navmend eval scan` as a function. It reads Files::inputs, throws navmend::Error, and tells its
// Monitor of warnings and progress.
#pragma once

#include "navmend/engine/detail/fill_stage.hpp"
#include "navmend/jobs/detail/eval_learners.hpp"
#include "navmend/jobs/detail/logs.hpp"

namespace navmend::jobs {

struct EvalScanOptions {
  LogOptions log;
  std::optional<Sectors> hidden;  ///< If not given, the model's sectors, or else four wheels.
  PerStream<lidar::FillOptions> fill;
  bool causal = false;       ///< Leave out the offline run.
  bool localization = true;  ///< Also measure what the hidden sectors do to a localizer.
  EvalLearnersOptions learning;
};

void describe(EvalScanOptions& options, OptionTable& table);

/// Hides visible sectors of a log's scans, and scores the fillers on what was really there.
report::Summary eval_scan(const Files& files, const EvalScanOptions& options, Monitor& monitor);

Command eval_scan_command();

}  // namespace navmend::jobs
