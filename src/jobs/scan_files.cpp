#include "navmend/jobs/scan_files.hpp"

#include <fmt/core.h>

#include "navmend/base/error.hpp"
#include "navmend/base/output_file.hpp"
#include "navmend/io/map_file.hpp"
#include "navmend/lidar/scan_model.hpp"

namespace navmend::jobs {
namespace {

/// Fails before the work rather than after it.
void check_map_output(const Files& files, const lidar::FillOptions& fill,
                      const std::filesystem::path& yaml_file) {
  Files others = files;
  if (fill.map_file) others.inputs.push_back(*fill.map_file);
  if (fill.model_file) others.inputs.push_back(*fill.model_file);
  for (const std::filesystem::path& file : {yaml_file, io::map_image_path(yaml_file)}) {
    protect_inputs(others, file);
    if (weakly_canonical(absolute(file)) ==
        weakly_canonical(std::filesystem::current_path() / files.output)) {
      throw UsageError(fmt::format("{} is both the output and the map to save", file.string()));
    }
    const OutputFile never_committed(file);
  }
}

}  // namespace

void load_scan_files(const Files& files, engine::ScanOptions& options, Monitor& monitor) {
  lidar::FillOptions& fill = options.fill;
  const bool maps =
      fill.method == lidar::FillMethod::kAuto || fill.method == lidar::FillMethod::kMap;
  const bool learns =
      fill.method == lidar::FillMethod::kAuto || fill.method == lidar::FillMethod::kLearner;
  const auto is_used = [&](const std::filesystem::path& file, bool by_method) {
    protect_inputs({file}, files.output);
    if (!by_method) {
      monitor.warn(
          fmt::format("{}: the method {} does not use it", file.string(), method_name(fill)));
    }
    return by_method;
  };
  if (fill.map_file && is_used(*fill.map_file, maps)) {
    fill.map = std::make_shared<OccupancyGrid>(io::read_map(*fill.map_file));
  }
  if (fill.model_file && is_used(*fill.model_file, learns)) {
    fill.model = lidar::ScanModel::load(*fill.model_file);
    if (!options.blind) options.blind = fill.model->sectors();
  }
  validate(fill);
  if (fill.save_map_file) check_map_output(files, fill, *fill.save_map_file);
}

void save_scan_files(const engine::ScanStage& stage, const engine::ScanOptions& options) {
  if (!options.fill.save_map_file) return;
  const OccupancyGrid map = stage.map();
  if (map.cells.empty())
    throw OutputError({*options.fill.save_map_file}, "there were no scans to map");
  io::write_map(map, *options.fill.save_map_file);
}

}  // namespace navmend::jobs
