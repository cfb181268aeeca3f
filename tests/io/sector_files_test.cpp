#include "navmend/io/sector_files.hpp"

#include <yaml-cpp/yaml.h>

#include "support/scratch.hpp"

namespace navmend::io {
namespace {

TEST(SectorFiles, AStreamsNameStaysTextInAConfig) {
  const std::string name = "/scan: {x: \"1\"}\n# 2";
  const YAML::Node config = YAML::Load(config_text({{name, {{170, -170}}}, {"/rear", {}}}));
  EXPECT_EQ(config["streams"].size(), 2U);
  EXPECT_EQ(config["streams"][name]["blind"].Scalar(), "170:-170");
  EXPECT_EQ(config["streams"]["/rear"]["blind"].Scalar(), "none");
}

TEST(SectorFiles, LaserFiltersMasksTheSameBeamsOnEveryFan) {
  const Sectors blind = {{170, -170}, {-10, 10}, {45, 45}};
  for (const BeamFan& fan : {BeamFan{360, -kPi, radians(1)}, BeamFan{360, 0, radians(1)},
                             BeamFan{271, radians(135), radians(-1)}}) {
    const YAML::Node ros1 = YAML::Load(laser_filters_text(blind, fan, true))["scan_filter_chain"];
    const YAML::Node ros2 = YAML::Load(
        laser_filters_text(blind, fan, false))["scan_to_scan_filter_chain"]["ros__parameters"];
    ASSERT_EQ(ros1.size(), ros2.size());
    BeamMask masked(fan.count);
    for (std::size_t i = 0; i < ros1.size(); ++i) {
      EXPECT_EQ(YAML::Dump(ros1[i]), YAML::Dump(ros2["filter" + std::to_string(i + 1)]));
      const YAML::Node bounds = ros1[i]["params"];
      for (std::size_t beam = 0; beam < fan.count; ++beam) {
        masked[beam] |= fan.angle_rad(beam) > bounds["lower_angle"].as<double>() &&
                        fan.angle_rad(beam) < bounds["upper_angle"].as<double>();
      }
    }
    EXPECT_EQ(masked, mask_of(blind, fan));
  }
}

}  // namespace
}  // namespace navmend::io
