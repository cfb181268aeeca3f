#pragma once

#include <vector>

#include "navmend/scan2d/detail/outline.hpp"

namespace navmend::scan2d {

/// A surfel of a scan, with the time of its beam in periods from the middle of the sweep.
struct TimedSurfel : Surfel {
  float time = 0;
};

/// What one scan saw, in the scanner's frame in the middle of its sweep: its surfaces, and the free
/// space before them.
struct View {
  /// Takes an upright() scan.
  View(const Scan& scan, const Deskew& deskew);

  /// The least of clear_m across a disc: 0 if any of it was not measured.
  [[nodiscard]] float clear_across_m(Point centre, float radius_m) const;

  [[nodiscard]] std::size_t bytes() const;

  std::vector<TimedSurfel> surfels;  ///< Thinned out, for matching.
  Outline outline;

  /// In equal steps of bearing from -pi to pi: how far the beams on both sides went. It is +inf
  /// where neither returned, and 0 where nothing was measured.
  std::vector<float> clear_m;

 private:
  View(const Scan& scan, const Deskew& deskew, const std::vector<Echo>& echoes);
};

/// The surfels alone, which is cheaper than a whole View.
std::vector<TimedSurfel> surfels_of(const Scan& scan, const Deskew& deskew);

}  // namespace navmend::scan2d
