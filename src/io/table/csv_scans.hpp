#pragma once

#include <map>
#include <vector>

#include "navmend/data/sector.hpp"
#include "navmend/io/detail/csv_row.hpp"

namespace navmend::io::text {

/// The range and bound columns of a scan table.
class ScanColumns {
 public:
  /// Call it for every scan before the header.
  void preview(const Scan& scan);

  /// Fixes the columns: the commonest fan, with bounds in `blind` and where the preview had some.
  void write_header(const Sectors& blind, CsvRow& row);

  /// A scan with another fan gives its nearest beams.
  void write(const Scan& scan, CsvRow& row) const;

 private:
  FanTally fans_;
  std::map<std::size_t, BeamMask> had_bounds_;  ///< By beam count.
  bool upside_down_ = false;
  BeamMask has_bound_;
};

}  // namespace navmend::io::text
