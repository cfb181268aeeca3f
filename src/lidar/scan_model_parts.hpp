#pragma once

#include "lidar/learned_bounds.hpp"
#include "lidar/scan_layout.hpp"
#include "navmend/learn/regressor.hpp"
#include "navmend/lidar/scan_model.hpp"

namespace navmend::lidar {

struct ScanModel::Parts {
  std::filesystem::path file = "the model";  ///< For messages.
  Sectors sectors;
  ScanLayout layout;
  std::uint32_t least_inputs = 1;  ///< A scan with fewer measured gets no estimates.
  LearnedBounds bounds;
  std::unique_ptr<learn::Regressor> regressor;
};

}  // namespace navmend::lidar
