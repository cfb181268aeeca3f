#pragma once

#include <vector>

#include "io/text/table_layout.hpp"

namespace navmend::io::text {

/// A column of ranges or bounds, and the beam that it belongs to.
struct BeamColumn {
  int index = 0;
  std::size_t beam = 0;
};

struct TableBeams {
  BeamFan fan;  ///< It also has the beams whose columns were deleted.
  std::vector<BeamColumn> ranges;
  std::vector<BeamColumn> bounds;
  double unit_m = 1;
};

/// Finds where a scan table's beams point. Throws InputError if it leaves that, or their unit,
/// open.
TableBeams find_beams(const TableLayout& layout, const Input& input);

}  // namespace navmend::io::text
