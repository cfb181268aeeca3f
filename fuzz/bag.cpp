// Reads any bytes as a ROS 1 bag, MCAP or db3, and writes what they hold to MCAP.
#include "io/bag/formats.hpp"
#include "memory_file.hpp"
#include "navmend/base/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace navmend;
  const fuzz::MemoryFile file(data, size);
  try {
    const std::unique_ptr<Source> bag =
        io::bag::open_file({file.path(), "bag", {}, {}, silent_monitor()});
    if (!bag) return 0;
    const auto sink = io::bag::create_mcap("/dev/null", {}, silent_monitor());
    while (const std::optional<Sample> sample = bag->next()) sink->write(*sample);
    for (const StreamPtr& stream : bag->streams()) sink->declare(stream);
    sink->commit();
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
