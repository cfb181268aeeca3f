// The reader of scan models.

#include "navmend/lidar/scan_model.hpp"

#include <cstdint>

#include "navmend/base/detail/model_file.hpp"
#include "navmend/base/error.hpp"

namespace {

void load_and_fill(const std::string& bytes) {
  try {
    const auto model = navmend::lidar::ScanModel::from_bytes(bytes, "fuzzed.model");
    navmend::Scan scan;
    scan.first_angle_rad = -navmend::kPi;
    scan.angle_step_rad = navmend::kPi / 36;
    scan.ranges_m.assign(72, 2.5F);
    scan = navmend::lidar::with_blind_beams(scan, mask_of(model->sectors(), scan.fan()));
    model->fill(scan);
  } catch (const navmend::InputError&) {
    return;  // The right answer to nearly every input.
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(reinterpret_cast<const char*>(data), size);
  load_and_fill(bytes);

  // A fuzzer hardly ever gets past the checksum, so the payload also goes in under a right one.
  constexpr std::size_t kHeaderBytes = 25;
  constexpr std::size_t kChecksumBytes = 4;
  if (size < kHeaderBytes + kChecksumBytes) return 0;
  const std::string payload = bytes.substr(kHeaderBytes, size - kHeaderBytes - kChecksumBytes);
  load_and_fill(navmend::to_bytes({"scan", 1, payload}));
  return 0;
}
