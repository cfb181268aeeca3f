#include "navmend/engine/scan_stage.hpp"

#include "navmend/lidar/interpolating_filler.hpp"

namespace navmend::engine {

void describe(ScanOptions& options, OptionTable& table) {
  Option& blind = table.add_custom(
      "blind", "Blind sectors in degrees, counter-clockwise from A to B; found if not given", "",
      [&options](std::string_view text) { options.blind = parse_sectors(text); });
  blind.flag("A:B,C:D").is_list = true;
  describe(options.fill, table);
}

ScanStage::ScanStage(const StreamPtr& stream, const ScanOptions& options, bool /*causal*/,
                     Emit emit)
    : emit_(std::move(emit)),
      max_beam_error_m_(options.fill.max_beam_error_m),
      filler_(std::make_unique<lidar::InterpolatingFiller>()) {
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
  scan = lidar::with_blind_beams(std::move(scan), blind);
  filler_->push(scan);
  scan.bounds_m.clear();
  waiting_.push_back({filled_, sample.log_time, {}, sample.frame, {}, nullptr});
  emit_(std::move(masked));
  emit_filled();
}

void ScanStage::finish() {
  filler_->finish();
  emit_filled();
}

void ScanStage::emit_filled() {
  while (std::optional<Scan> scan = filler_->pop()) {
    ++summary_.scans;
    for (std::size_t beam = 0; beam < scan->size(); ++beam) {
      if (scan->bounds_m[beam] == 0) continue;
      ++summary_.blind_beams;
      if (scan->bounds_m[beam] <= max_beam_error_m_ && !std::isnan(scan->range_m(beam))) {
        ++summary_.estimated_beams;
      } else {
        scan->ranges_m[beam] = scan->bounds_m[beam] = kNaNf;
      }
    }
    waiting_.front().value = std::move(*scan);
    emit_(std::move(waiting_.front()));
    waiting_.pop_front();
  }
}

}  // namespace navmend::engine
