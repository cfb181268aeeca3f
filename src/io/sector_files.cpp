#include "navmend/io/sector_files.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <vector>

namespace navmend::io {
namespace {

/// laser_filters compares plain angles, with neither ends nor wrapping. So each run of blind beams
/// gets its own bounds, half a step outside it.
std::vector<std::pair<double, double>> filter_bounds_rad(const Sectors& blind, const BeamFan& fan) {
  const BeamMask mask = mask_of(blind, fan);
  std::vector<std::pair<double, double>> bounds;
  for (auto run = std::find(mask.begin(), mask.end(), 1); run != mask.end();) {
    const auto end = std::find(run, mask.end(), 0);
    const double before_rad = fan.angle_rad(run - mask.begin()) - fan.step_rad / 2;
    const double after_rad = fan.angle_rad(end - mask.begin()) - fan.step_rad / 2;
    bounds.emplace_back(std::minmax(before_rad, after_rad));
    run = std::find(end, mask.end(), 1);
  }
  return bounds;
}

}  // namespace

std::string config_text(const std::map<std::string, Sectors>& blind) {
  YAML::Emitter yaml;
  yaml << YAML::Comment("Blind sectors in degrees, counter-clockwise from A to B, for --config")
       << YAML::BeginMap << YAML::Key << "streams" << YAML::BeginMap;
  for (const auto& [name, sectors] : blind) {
    yaml << YAML::Key << YAML::DoubleQuoted << name << YAML::BeginMap << YAML::Key << "blind"
         << YAML::DoubleQuoted << to_string(sectors) << YAML::EndMap;
  }
  yaml << YAML::EndMap << YAML::EndMap;
  return std::string(yaml.c_str()) + "\n";
}

std::string laser_filters_text(const Sectors& blind, const BeamFan& fan, bool ros1) {
  const auto bounds_rad = filter_bounds_rad(blind, fan);
  std::string text =
      "# Masks the beams that the robot's body blocks. Releases of laser_filters that lack\n"
      "# replace_with_nan write range_max + 1 there.\n";
  text += ros1 ? "scan_filter_chain:" : "scan_to_scan_filter_chain:\n  ros__parameters:";
  if (bounds_rad.empty()) text += ros1 ? " []" : " {}";
  text += "\n";
  int number = 0;
  for (const auto& [lower_rad, upper_rad] : bounds_rad) {
    ++number;
    text += fmt::format(
        "{0}name: blind{2}\n"
        "{1}type: laser_filters/LaserScanAngularBoundsFilterInPlace\n"
        "{1}params:\n"
        "{1}  lower_angle: {3:.6f}\n"
        "{1}  upper_angle: {4:.6f}\n"
        "{1}  replace_with_nan: true\n",
        ros1 ? "  - " : fmt::format("    filter{}:\n      ", number), ros1 ? "    " : "      ",
        number, lower_rad, upper_rad);
  }
  return text;
}

}  // namespace navmend::io
