// Reads any bytes as a map's YAML file, and as the PGM image that one names. Other images are
// stb_image's to parse.
#include "memory_file.hpp"
#include "navmend/base/error.hpp"
#include "navmend/io/map_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace navmend;
  const fuzz::MemoryFile file(data, size);
  const fuzz::MemoryFile naming_it("resolution: 1\norigin: [0, 0, 0]\nimage: " + file.path());
  const bool is_pgm = size > 1 && data[0] == 'P' && (data[1] == '2' || data[1] == '5');
  try {
    const OccupancyGrid grid = io::read_map((is_pgm ? naming_it : file).path());
    if (grid.cells.size() != grid.index(0, grid.height)) std::abort();
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
