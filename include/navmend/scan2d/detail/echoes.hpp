#pragma once

#include <vector>

#include "navmend/scan2d/detail/beams.hpp"

namespace navmend::scan2d {

/// A return, placed in the scanner's frame in the middle of its sweep.
struct Echo {
  Point at;
  float range_m;
  std::size_t beam;
  /// How surely a surface joins it to the next echo, from 0 (none does) to 1 (a plain wall).
  float solidity = 0;
};

/// The returns of an upright scan, linked into surfaces.
std::vector<Echo> echoes_of(const Scan& scan, const Deskew& deskew);

/// Calls `take(first, last)` for each run of linked echoes.
template <class Take>
void for_each_surface(const std::vector<Echo>& echoes, Take take) {
  for (std::size_t first = 0, last = 0; last < echoes.size(); ++last) {
    if (echoes[last].solidity > 0) continue;
    take(first, last);
    first = last + 1;
  }
}

}  // namespace navmend::scan2d
