#pragma once

#include <vector>

#include "track/archive.hpp"
#include "track/window.hpp"

namespace navmend::track {

struct Prediction {
  Path path;
  double spread_m = 0;      ///< How far its parts disagree at the last step; 0 if it has none.
  std::vector<Path> parts;  ///< What an online forecaster needs back to learn from the outcome.
};

/// Maps the past to the path ahead. It keeps nothing of a stream but what it has learnt.
class Forecaster {
 public:
  virtual ~Forecaster() = default;

  [[nodiscard]] virtual Prediction predict(const Window& window) const = 0;

  /// Tells what followed an earlier predict(). Only `auto` learns as it runs.
  virtual void learn(const Window& /*window*/, const Prediction& /*prediction*/,
                     const Path& /*truth*/) {}

  /// Load into a forecaster of the same method, history and horizon.
  virtual void serialize(Archive& archive) = 0;
};

}  // namespace navmend::track
