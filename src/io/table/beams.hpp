#pragma once

#include <vector>

#include "io/table/layout.hpp"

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

/// For ranges that are a list in one cell: the first list's beams, by their numbers. Else none.
BeamFan listed_fan(const TableLayout& layout);

BeamFan fan_between(BeamAngles ends, std::size_t count);

/// Whether each row says where its beams point, as a LaserScan does.
bool rows_give_angles(const Columns& columns, const ReadOptions& options);

/// Finds where a scan table's beams point. Throws InputError if it leaves that, or their unit,
/// open.
TableBeams find_beams(const TableLayout& layout, const Input& input);

}  // namespace navmend::io::text
