// `navmend forecast` as a function. It reads Files::inputs, throws navmend::Error, and tells its
// Monitor of warnings and progress. Files::output appears whole or not at all.
#pragma once

#include "navmend/io/detail/track_tables.hpp"
#include "navmend/jobs/detail/logs.hpp"
#include "navmend/track/detail/options.hpp"

namespace navmend::jobs {

struct ForecastOptions {
  PerStream<track::ForecastOptions> forecast;
  LogOptions log;
};

void describe(ForecastOptions& options, OptionTable& table);

/// One step of a forecast.
io::ForecastRow forecast_row(const Forecast& forecast, std::size_t index);

/// Writes the path ahead of every pose of one stream, seeing only the past.
report::Summary forecast(const Files& files, const ForecastOptions& options,
                         Monitor& monitor = silent_monitor());

Command forecast_command();

}  // namespace navmend::jobs
