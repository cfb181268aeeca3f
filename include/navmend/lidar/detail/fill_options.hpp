#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "navmend/base/detail/options.hpp"
#include "navmend/data/occupancy_grid.hpp"
#include "navmend/learn/detail/learner_options.hpp"
#include "navmend/lidar/detail/filler.hpp"

namespace navmend::slam {
class ScanMatcher;
}

namespace navmend::lidar {

class ScanModel;

enum class FillMethod : std::uint8_t { kAuto, kMap, kInterpolate, kLearner };

/// How blind beams are estimated. The library opens no files here: jobs::load_scan_files() reads
/// those named into the fields beside them.
struct FillOptions {
  [[nodiscard]] bool uses_map() const {
    return method == FillMethod::kAuto || method == FillMethod::kMap;
  }

  FillMethod method = FillMethod::kAuto;
  learn::Method learner = learn::Method::kTree;  ///< Which one, with FillMethod::kLearner.
  double max_beam_error_m = 0.5;  ///< An estimate whose 95% bound is wider is declined.

  std::optional<std::filesystem::path> map_file;
  std::shared_ptr<const OccupancyGrid> map;
  std::optional<Pose2> initial_pose;  ///< Of the scanner in the map; else its first odometry pose.
  std::optional<std::filesystem::path> save_map_file;

  std::optional<std::filesystem::path> model_file;
  std::shared_ptr<const ScanModel> model;
};

/// All but `save_map`, which only a repair takes.
void describe(FillOptions& options, OptionTable& table);

/// The method's name, as `--method` takes it.
std::string method_name(const FillOptions& options);

/// Throws UsageError if the method needs a model that the options lack, or builds no map to save.
void validate(const FillOptions& options);

/// A method that uses the map takes it from `matcher`, which the caller gives each scan before the
/// filler gets it. Without one, the filler runs its own. Throws as validate() does.
std::unique_ptr<Filler> make_filler(const FillOptions& options, bool causal,
                                    std::shared_ptr<const slam::ScanMatcher> matcher = nullptr);

}  // namespace navmend::lidar
