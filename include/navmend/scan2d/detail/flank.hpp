#pragma once

#include "navmend/scan2d/detail/gaps.hpp"
#include "navmend/scan2d/detail/plane.hpp"

namespace navmend::scan2d {

/// The surface beside a gap of an upright scan, carried on straight into it.
class Flank {
 public:
  /// `side` is -1 for the beams before the gap, and 1 for those after it.
  Flank(const Scan& scan, const Gap& gap, int side);

  /// Along a beam of the gap; NaN if there is no such surface, or the beam misses it.
  [[nodiscard]] float range_m(Point direction) const;

  [[nodiscard]] Point end() const { return end_; }

  /// How far the surface runs straight before the gap. If 0, it is taken to face the scanner.
  [[nodiscard]] float straight_m() const { return straight_m_; }

 private:
  Point end_{kNaNf, kNaNf};
  Point along_;
  float straight_m_ = 0;
};

}  // namespace navmend::scan2d
