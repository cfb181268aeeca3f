// Reads any bytes as a table, NMEA, GPX, KML or CARMEN, and writes what they hold in each text
// format that takes it.
#include "io/input_formats.hpp"
#include "memory_file.hpp"
#include "navmend/base/error.hpp"
#include "navmend/io/output.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace navmend;
  const fuzz::MemoryFile file(data, size);
  try {
    const auto source = io::open_input({file.path(), "log", {}, {}, silent_monitor()});
    std::vector<Sample> samples;
    while (std::optional<Sample> sample = source->next()) {
      const bool is_wanted = samples.empty() || sample->stream == samples[0].stream;
      if (is_wanted && samples.size() < 100) samples.push_back(*std::move(sample));
    }
    if (samples.empty()) return 0;
    for (const io::OutputFormat& format : io::output_formats()) {
      if (format.is_bag() || !format.holds(samples[0].stream->kind)) continue;
      const auto sink = format.create("/dev/null", {}, silent_monitor());
      for (const Sample& sample : samples) sink->preview(sample);
      for (const Sample& sample : samples) sink->write(sample);
      sink->commit();
    }
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
