#pragma once

#include <optional>

#include "navmend/jobs/logs.hpp"
#include "navmend/learn/learner_options.hpp"
#include "navmend/lidar/blind_sectors.hpp"

namespace navmend::jobs {

struct TrainScanOptions {
  std::optional<Sectors> blind;  ///< Required: the beams to learn.
  learn::Method method = learn::Method::kBoost;
  learn::LearnerOptions learner;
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
