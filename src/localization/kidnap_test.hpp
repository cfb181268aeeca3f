#pragma once

#include "localization/observation.hpp"

namespace navmend::localization {

/// Tells that the robot was carried off: the scene changes at once, and stays changed, while the
/// pose has hardly moved.
class KidnapTest {
 public:
  enum class State : std::uint8_t { kNone, kPossible, kCarried };

  /// kCarried is returned once for each time. `dense` has more of the scan's points.
  State add(const Observation& seen, const Points& dense);

 private:
  struct Before {
    Pose2 pose;
    Points dense;
  };

  std::optional<Before> before_;
  std::optional<LikelihoodField> field_;  ///< Of that scan, while a change is being judged.
  Time since_;
};

}  // namespace navmend::localization
