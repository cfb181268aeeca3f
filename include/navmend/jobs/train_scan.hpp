// `navmend train scan` as a function. It reads Files::inputs, throws navmend::Error, and tells its
// Monitor of warnings and progress. Files::output appears whole or not at all.
#pragma once

#include <optional>

#include "navmend/jobs/detail/logs.hpp"
#include "navmend/lidar/detail/body_finder.hpp"
#include "navmend/lidar/scan_model.hpp"

namespace navmend::jobs {

struct TrainScanOptions {
  std::optional<Sectors> blind;  ///< Required: the beams to learn.
  lidar::ScanModelOptions model;
  lidar::BlindOptions detection;  ///< For beams that the training log itself has blocked.
  LogOptions log;
};

void describe(TrainScanOptions& options, OptionTable& table);

/// Fits a scan learner to one stream of the logs, and writes its model file. `options` are those
/// for each stream, by its name.
report::Summary train_scan(const Files& files, const PerStream<TrainScanOptions>& options,
                           Monitor& monitor);

Command train_scan_command();

}  // namespace navmend::jobs
