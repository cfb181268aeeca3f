#pragma once

#include <functional>

#include "navmend/data/sample.hpp"

namespace navmend::engine {

/// Receives the samples that the engine makes.
using Emit = std::function<void(Sample&&)>;

/// One step of the engine's work on one stream. It gets only its inputs, which the engine wires:
/// recorded streams, with scans placed (see ScanPlacer), and what earlier stages emit.
///
/// Its memory must not grow with the log. Stamps may repeat, come a little out of order, or jump
/// far back when a bag loops; no sample of its stream is dropped for that.
class Stage {
 public:
  virtual ~Stage() = default;

  /// Offline, a stage may ask to see the whole log once before it repairs any of it.
  [[nodiscard]] virtual bool wants_preview() const { return false; }
  virtual void preview(const Sample& /*sample*/) {}
  virtual void end_preview() {}

  virtual void push(const Sample& sample) = 0;

  /// Says that the recorder's clock, that of Sample::log_time, has reached this time. It is called
  /// before each push(), and live also while nothing arrives.
  virtual void advance_to(Time /*log_time*/) {}

  /// Emits all that was held back.
  virtual void finish() {}
};

}  // namespace navmend::engine
