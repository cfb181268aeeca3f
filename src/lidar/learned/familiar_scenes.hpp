#pragma once

#include <memory>

#include "navmend/base/detail/payload.hpp"
#include "navmend/learn/regressor.hpp"

namespace navmend::lidar {

/// Coarse outlines of the scenes that a model was trained on. A learner answers as readily in a
/// building that it has never seen; these tell the two apart.
class FamiliarScenes {
 public:
  FamiliarScenes() = default;

  /// From the regressor's inputs, of which it keeps a sample.
  explicit FamiliarScenes(learn::MatrixView inputs);

  /// The mean difference between a scan's outline and the nearest one kept.
  [[nodiscard]] float novelty_m(const float* inputs) const;

  void write(PayloadWriter& archive) const { recall_->write(archive); }
  static FamiliarScenes read(PayloadReader& archive, std::size_t inputs);

 private:
  std::size_t inputs_ = 0;
  std::unique_ptr<learn::Regressor> recall_;  ///< From an outline to the nearest one.
};

}  // namespace navmend::lidar
