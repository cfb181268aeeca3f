#pragma once

#include "io/table/beams.hpp"
#include "navmend/data/sample.hpp"

namespace navmend::io::text {

/// Turns a table's rows into values. Its layout and file must outlive it.
class RowDecoder {
 public:
  /// Throws InputError if the table leaves open what its columns mean.
  RowDecoder(const TableLayout& layout, const TextFile& file);

  /// Empty for a pose without a position. Throws InputError with the file's last line.
  [[nodiscard]] Sample::Value decode(const Cells& cells, Time time) const;

 private:
  const TableLayout& layout_;
  const TextFile& file_;
  TableBeams beams_;
};

}  // namespace navmend::io::text
