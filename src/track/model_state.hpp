#pragma once

#include <memory>

#include "navmend/track/detail/model.hpp"
#include "track/bounds.hpp"
#include "track/forecaster.hpp"
#include "track/watch/baseline.hpp"

namespace navmend::track {

/// A Model, unpacked so that it can be used and go on learning.
struct ModelState {
  /// Untrained. Without `trained`, the method's untrained forecaster.
  explicit ModelState(const Shape& of_shape, std::unique_ptr<Forecaster> trained = nullptr);

  /// Throws InputError naming `file` if the payload makes no sense.
  static ModelState unpack(const Model& model, const std::filesystem::path& file = {});

  [[nodiscard]] Model pack();

  Shape shape;
  std::unique_ptr<Forecaster> forecaster;
  Bounds bounds;
  Baseline baseline;
};

}  // namespace navmend::track
