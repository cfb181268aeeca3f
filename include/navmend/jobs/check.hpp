#pragma once

#include "navmend/jobs/logs.hpp"

namespace navmend::jobs {

struct CheckOptions {
  LogOptions log;
};

void describe(CheckOptions& options, OptionTable& table);

/// Lists the streams of logs, with their rates, blind sectors and outages.
report::Summary check(const Files& files, const CheckOptions& options,
                      Monitor& monitor = silent_monitor());

Command check_command();

}  // namespace navmend::jobs
