#pragma once

#include "lidar/learned/familiar_scenes.hpp"
#include "lidar/learned/learned_bounds.hpp"
#include "lidar/learned/scan_layout.hpp"
#include "navmend/learn/regressor.hpp"
#include "navmend/lidar/scan_model.hpp"

namespace navmend::lidar {

/// One scan's estimates, a value per target.
struct LearnedEstimates {
  std::vector<float> ranges_m;  ///< Still to be decoded.
  std::vector<float> walls_m;   ///< From ScanLayout::straight_walls().
  std::vector<Symptoms> symptoms;
};

struct ScanModel::Parts {
  /// From ScanLayout::encode_inputs().
  [[nodiscard]] LearnedEstimates estimate(const float* inputs) const;

  std::filesystem::path file = "the model";  ///< For messages.
  Sectors sectors;
  ScanLayout layout;
  std::uint32_t least_inputs = 1;  ///< A scan with fewer measured gets no estimates.
  LearnedBounds bounds;
  FamiliarScenes scenes;
  std::unique_ptr<learn::Regressor> regressor;
};

}  // namespace navmend::lidar
