#pragma once

#include <memory>
#include <vector>

#include "navmend/base/detail/options.hpp"
#include "navmend/data/detail/body.hpp"

namespace navmend::lidar {

struct BlindOptions {
  double max_body_m = 1.5;  ///< A steady echo from further away is never taken for the body.
};

void describe(BlindOptions& options, OptionTable& table);

struct FoundBody {
  static constexpr std::size_t kLeastViews = 15;  ///< With fewer, nothing is found.

  Sectors blind;            ///< What the body blocks throughout,
  Body body;                ///< and its echoes there.
  std::vector<Load> loads;  ///< In order of time.
  /// They never saw the scene, but may face a real wall, open space, or something followed.
  Sectors doubtful;
  std::size_t views = 0;  ///< How many different scenes that rests on.
};

/// Finds a robot's body, and its loads, in the scans of one scanner. A part is the robot's only on
/// evidence that the scene moved past it. docs/blind-sectors.md gives the method.
class BodyFinder {
 public:
  /// Scans of another fan than this give their nearest beams.
  BodyFinder(const BeamFan& fan, bool upside_down, const BlindOptions& options = {});
  ~BodyFinder();

  void add(const Scan& scan);

  /// Of the scans so far. Each sector is `margin_steps` of a step wider on both sides.
  [[nodiscard]] FoundBody found(double margin_steps = 0) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace navmend::lidar
