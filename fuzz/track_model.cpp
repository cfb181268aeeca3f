// The payload of a track model, behind a right checksum: it is refused, or it forecasts.

#include <cstdint>
#include <string>

#include "navmend/base/detail/model_file.hpp"
#include "navmend/base/error.hpp"
#include "navmend/track/trajectory_monitor.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace navmend;
  // Seeds are whole files, so that much is taken off and made anew.
  constexpr std::size_t kChecksumBytes = 4;
  const std::size_t frame = to_bytes({"track", 1, {}}).size();
  if (size < frame) return 0;
  const std::string payload(data + frame - kChecksumBytes, data + size - kChecksumBytes);

  track::ForecastOptions options;
  try {
    options.model = std::make_shared<track::Model>(
        track::Model::from_bytes(to_bytes({"track", 1, payload}), "fuzzed"));
  } catch (const InputError&) {
    return 0;
  }
  track::TrajectoryMonitor tracker(options, {}, {});
  for (int row = 0; row < 30; ++row) {
    const Time time = time_from_seconds(row / 10.0);
    tracker.add(Pose{time, 0.1 * row, 0.001 * row * row, kNaN, 0.02 * row});
    tracker.add(Odometry{time, 1, 0.2});
  }
  tracker.finish();
  return 0;
}
