#include "navmend/engine/scan_stage.hpp"

namespace navmend::engine {

void describe(ScanOptions& options, OptionTable& table) {
  Option& blind = table.add_custom(
      "blind", "Blind sectors in degrees, counter-clockwise from A to B; found if not given", "",
      [&options](std::string_view text) { options.blind = parse_sectors(text); });
  blind.flag("A:B,C:D").is_list = true;
}

ScanStage::ScanStage(const StreamPtr& stream, const ScanOptions& options, bool /*causal*/,
                     Emit emit)
    : emit_(std::move(emit)) {
  summary_.blind = options.blind.value_or(Sectors{});
  masked_ = added_stream(stream, Role::kMasked, summary_.blind);
  filled_ = added_stream(stream, Role::kFilled, summary_.blind);
}

void ScanStage::push(const Sample& sample) {
  if (sample.get<Scan>() == nullptr || sample.stream->name != masked_->made_from->name) return;
  Sample masked = sample;
  masked.stream = masked_;
  masked.raw = nullptr;
  Scan& scan = *masked.get<Scan>();
  const BeamMask blind = mask_of(summary_.blind, scan.fan());
  std::vector<float> bounds_m(scan.size());
  for (std::size_t beam = 0; beam < scan.size(); ++beam) {
    if (blind[beam] == 0 && !scan.is_estimate(beam)) continue;
    scan.ranges_m[beam] = bounds_m[beam] = kNaNf;
    ++summary_.blind_beams;
  }
  scan.bounds_m.clear();
  ++summary_.scans;

  Sample filled = masked;
  filled.stream = filled_;
  filled.get<Scan>()->bounds_m = std::move(bounds_m);
  emit_(std::move(masked));
  emit_(std::move(filled));
}

}  // namespace navmend::engine
