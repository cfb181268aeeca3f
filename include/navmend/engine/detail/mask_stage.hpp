#pragma once

#include "navmend/engine/detail/scan_options.hpp"
#include "navmend/engine/detail/stage.hpp"

namespace navmend::engine {

/// Emits each scan at once without the robot's body, as Role::kMasked. The beams that it took out
/// have a NaN bound, which tells them from those that the scanner did not measure.
class MaskStage final : public Stage {
 public:
  MaskStage(const StreamPtr& stream, const ScanOptions& options, Emit emit);

  void push(const Sample& sample) override;

  [[nodiscard]] const StreamPtr& output() const { return masked_; }
  [[nodiscard]] const lidar::BodyMask& mask() const { return mask_; }

 private:
  StreamPtr masked_;
  Emit emit_;
  lidar::BodyMask mask_;
};

}  // namespace navmend::engine
