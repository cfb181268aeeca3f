// `navmend eval gnss` as a function. It reads Files::inputs, throws navmend::Error, and tells its
// Monitor of warnings and progress.
#pragma once

#include <cstdint>
#include <vector>

#include "navmend/engine/fix_stage.hpp"
#include "navmend/jobs/detail/logs.hpp"

namespace navmend::jobs {

struct EvalGnssOptions {
  std::vector<double> gaps_s = {1, 5, 10, 30};
  /// The methods' own options. The method and the limits are not used.
  PerStream<engine::FixOptions> fix;
  std::uint64_t seed = 1;
  LogOptions log;
};

void describe(EvalGnssOptions& options, OptionTable& table);

/// Cuts gaps into one receiver's stream and scores every method on them, then repeats the paper's
/// experiment on it. Throws InputError if the log is too short for either.
report::Summary eval_gnss(const Files& files, const EvalGnssOptions& options,
                          Monitor& monitor = silent_monitor());

Command eval_gnss_command();

}  // namespace navmend::jobs
