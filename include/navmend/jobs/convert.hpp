// `navmend convert` as a function. It reads Files::inputs, throws navmend::Error, and tells its
// Monitor of warnings and progress. Files::output appears whole or not at all.
#pragma once

#include "navmend/io/output.hpp"
#include "navmend/jobs/detail/logs.hpp"

namespace navmend::jobs {

struct ConvertOptions {
  LogOptions log;
  io::WriteOptions write;
};

void describe(ConvertOptions& options, OptionTable& table);

/// Rewrites logs in another format, estimating nothing. A bag gets every stream, any other format
/// gets one.
report::Summary convert(const Files& files, const ConvertOptions& options,
                        Monitor& monitor = silent_monitor());

Command convert_command();

}  // namespace navmend::jobs
