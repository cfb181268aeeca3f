// Reads any bytes as a config file, for options of every type.
#include "memory_file.hpp"
#include "navmend/base/settings.hpp"
#include "navmend/data/sector.hpp"
#include "navmend/io/detail/read_options.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace navmend;
  const fuzz::MemoryFile file(data, size);
  std::filesystem::path map;
  int seed = 0;
  OptionTable known;
  known.add_defaults<io::ReadOptions>();
  known.add("map", map, {});
  known.add("seed", seed, {});
  known.add_custom("blind", {}, {}, [](std::string_view text) { parse_sectors(text); });
  try {
    Settings settings;
    settings.load(file.path(), known);
    for (const std::string& stream : settings.streams()) settings.apply(known, stream);
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
