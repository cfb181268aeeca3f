#include "navmend/engine/detail/mask_stage.hpp"

#include "navmend/lidar/detail/filler.hpp"

namespace navmend::engine {

MaskStage::MaskStage(const StreamPtr& stream, const ScanOptions& options, Emit emit)
    : masked_(added_stream(stream, Role::kMasked, options.mask().sectors())),
      emit_(std::move(emit)),
      mask_(options.mask(), options.detection.max_body_m) {}

void MaskStage::push(const Sample& sample) {
  const Scan& scan = *sample.get<Scan>();
  emit_({masked_, sample.log_time, lidar::with_blind_beams(scan, mask_.blocked_beams(scan)),
         sample.frame, sample.child_frame, nullptr, sample.envelope});
}

}  // namespace navmend::engine
