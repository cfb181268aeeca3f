#pragma once

#include "navmend/core/fix.hpp"

namespace navmend::gnss {

inline constexpr std::array<FixMethod, 6> kMethods = {FixMethod::kAuto,   FixMethod::kHold,
                                                      FixMethod::kLinear, FixMethod::kPca,
                                                      FixMethod::kIpca,   FixMethod::kKalman};

inline constexpr int kMaxWindow = 64;
inline constexpr int kMaxComponents = 8;

struct BridgeOptions {
  /// Whether an estimate with this 95% bound, which may be NaN, is withheld.
  [[nodiscard]] constexpr bool declines(float bound_m) const noexcept {
    return !(bound_m <= max_error_m);
  }

  FixMethod method = FixMethod::kAuto;
  float max_error_m = 25;     ///< An estimate whose 95% bound is wider is declined.
  float max_outage_s = 300;   ///< Nothing is estimated longer after the last measured fix.
  float max_distrust_s = 30;  ///< The longest that fixes are held suspect for a jump.
  bool keep_receiver_estimates = true;  ///< Rather than replace its own dead reckoning by ours.

  int window = 20;     ///< For pca: the known fixes and the lost one. From 3 to kMaxWindow.
  int components = 0;  ///< For pca and ipca, up to kMaxComponents; 0 is the method's default.

  float process_noise = 2;      ///< For kalman: white acceleration, in m^2/s^3.
  float measurement_noise = 1;  ///< For kalman: a fix's variance per axis, in m^2.
};

}  // namespace navmend::gnss
