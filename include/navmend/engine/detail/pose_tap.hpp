#pragma once

#include <optional>

#include "navmend/core/detail/local_frame.hpp"
#include "navmend/data/sample.hpp"

namespace navmend::engine {

/// Reads the samples of one stream as poses: poses themselves, odometry's poses, or GNSS fixes.
/// Fixes become metres east and north of the first one, without a height or a yaw.
class PoseTap {
 public:
  /// Empty for any other sample, for odometry that has only had speeds, and for a fix that is
  /// estimated, missing or suspect.
  std::optional<Pose> take(const Sample& sample);

  /// Where the fixes' frame lies; empty before the first fix.
  [[nodiscard]] const std::optional<LocalFrame>& frame() const { return frame_; }

 private:
  std::optional<LocalFrame> frame_;
  bool has_poses_ = false;
};

}  // namespace navmend::engine
