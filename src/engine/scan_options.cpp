#include "navmend/engine/detail/scan_options.hpp"

#include "navmend/lidar/scan_model.hpp"

namespace navmend::engine {

void describe_blind(std::optional<Sectors>& sectors, OptionTable& table, std::string help) {
  const auto parse = [&sectors](std::string_view text) { sectors = parse_sectors(text); };
  table.add_custom("blind", std::move(help), "", parse).flag("A:B,C:D").is_list = true;
}

void describe(MaskOptions& options, OptionTable& table) {
  describe_blind(options.blind, table,
                 "Blind sectors in degrees, counter-clockwise from A to B; found if not given");
  const auto parse = [&options](std::string_view text) { options.body = parse_body(text); };
  table
      .add_custom("body", "Where the body echoes in those sectors, as A:B:NEAREST:FARTHEST", "",
                  parse)
      .is_list = true;
  describe(options.detection, table);
}

void describe(ScanOptions& options, OptionTable& table) {
  describe(static_cast<MaskOptions&>(options), table);
  describe(options.fill, table);
  table
      .add("save_map", options.fill.save_map_file,
           "Write the map that was built, in map_server format")
      .flag("MAP.yaml");
}

lidar::MaskSpec ScanOptions::mask() const {
  if (surveyed) return *surveyed;
  if (blind) return {*blind, body};
  return {{}, {}, fill.model ? fill.model->sectors() : Sectors()};
}

}  // namespace navmend::engine
