// One epoch of a GNSS receiver. Its origin says whether it is measured, estimated or missing, and
// an estimate has a 95% bound.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "navmend/core/detail/numbers.hpp"
#include "navmend/core/detail/origin.hpp"
#include "navmend/core/time.hpp"

namespace navmend {

/// What made an estimated fix. kNone is for the other fixes, and for a format that does not say.
enum class FixMethod : std::uint8_t {
  kNone,
  kReceiver,
  kAuto,
  kHold,
  kLinear,
  kPca,
  kIpca,
  kKalman
};

inline constexpr std::array<std::string_view, 8> kFixMethodNames = {
    "", "receiver", "auto", "hold", "linear", "pca", "ipca", "kalman"};

constexpr std::string_view to_string(FixMethod method) noexcept {
  return kFixMethodNames[static_cast<int>(method)];
}

/// The inverse of to_string(); kNone for any other name.
constexpr FixMethod fix_method_named(std::string_view name) noexcept {
  for (std::size_t method = 0; method < kFixMethodNames.size(); ++method) {
    if (name == kFixMethodNames[method]) return static_cast<FixMethod>(method);
  }
  return FixMethod::kNone;
}

/// A circular normal error of this many standard deviations per axis holds 95% of positions.
inline constexpr float kSigmasPerBound = 2.4477F;

/// One epoch of a GNSS receiver. What the receiver did not say is NaN, or -1 for a count.
struct Fix {
  Time time;
  double lat_deg = kNaN;
  double lon_deg = kNaN;
  double alt_m = kNaN;  ///< Above sea level; above the ellipsoid if the log has no geoid.
  float geoid_separation_m = kNaNf;  ///< Added to alt_m, the height above the ellipsoid.
  float speed_mps = kNaNf;
  float course_deg = kNaNf;  ///< Clockwise from true north.
  float hdop = kNaNf;
  float accuracy_m = kNaNf;  ///< The receiver's own standard deviation per horizontal axis.
  float bound_m = kNaNf;     ///< An estimate's 95% horizontal radius.
  std::int16_t satellites = -1;
  std::int8_t quality = -1;  ///< As in GGA: 0 invalid, 1 to 5 measured, 6 to 8 not measured.
  Origin origin = Origin::kMissing;
  FixMethod method = FixMethod::kNone;
  bool suspect = false;  ///< Measured, but distrusted and so not learnt from.

  [[nodiscard]] bool has_position() const noexcept {
    return std::isfinite(lat_deg) && std::isfinite(lon_deg);
  }
};

}  // namespace navmend
