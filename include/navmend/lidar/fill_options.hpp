#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "navmend/base/options.hpp"
#include "navmend/data/occupancy_grid.hpp"

namespace navmend::lidar {

enum class FillMethod : std::uint8_t { kAuto, kMap, kInterpolate };

/// How blind beams are estimated. The library opens no files here: jobs::load_scan_files() reads
/// those named into the fields beside them.
struct FillOptions {
  FillMethod method = FillMethod::kAuto;
  double max_beam_error_m = 0.5;  ///< An estimate whose 95% bound is wider is declined.

  std::optional<std::filesystem::path> map_file;
  std::shared_ptr<const OccupancyGrid> map;
  std::optional<Pose2> initial_pose;  ///< Of the scanner in the map; else its first odometry pose.
  std::optional<std::filesystem::path> save_map_file;

  std::optional<std::filesystem::path> model_file;
};

void describe(FillOptions& options, OptionTable& table);

}  // namespace navmend::lidar
