#include "navmend/lidar/fill_options.hpp"

#include "navmend/base/error.hpp"
#include "navmend/base/text.hpp"

namespace navmend::lidar {
namespace {

Pose2 parse_initial_pose(std::string_view text) {
  std::vector<double> values;
  for (const std::string_view part : split(text, ',')) {
    values.push_back(parse_number(part).value_or(kNaN));
  }
  if (values.size() != 3 || !std::isfinite(values[0] + values[1] + values[2])) {
    throw UsageError("expected X,Y,YAW in metres and radians, such as 2.5,-1,1.57");
  }
  return {values[0], values[1], wrap_angle(values[2])};
}

}  // namespace

void describe(FillOptions& options, OptionTable& table) {
  table
      .add_choice("method", options.method,
                  {{"auto", FillMethod::kAuto},
                   {"map", FillMethod::kMap},
                   {"interpolate", FillMethod::kInterpolate}},
                  "How blind beams are estimated")
      .flag("NAME");
  table
      .add("max_beam_error", options.max_beam_error_m,
           "Decline a beam whose 95% bound is wider than this; inf estimates everything")
      .positive()
      .flag("M");
  table.add("map", options.map_file, "A prior map in map_server format").flag("MAP.yaml");
  Option& pose = table.add_custom(
      "initial_pose", "The scanner's start in the map; its first odometry pose if not given", "",
      [&options](std::string_view text) { options.initial_pose = parse_initial_pose(text); });
  pose.flag("X,Y,YAW");
  table.add("save_map", options.save_map_file, "Write the map that was built, in map_server format")
      .flag("MAP.yaml");
  table.add("model", options.model_file, "A model from `navmend train scan`").flag("FILE");
}

}  // namespace navmend::lidar
