#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "navmend/core/time.hpp"
#include "navmend/io/detail/text_output.hpp"

namespace navmend::io {

/// Builds the rows of a CSV file cell by cell:
///
///     row.time(alarm.time).text("jump").rounded(alarm.size_m, 3).end(file);
///
/// A number is written so that it reads back exactly, and NaN as an empty cell.
class CsvRow {
 public:
  /// Quoted where needed. What a spreadsheet would run as a formula gets a ' in front.
  CsvRow& text(std::string_view value);
  CsvRow& time(Time value);
  CsvRow& number(double value);
  CsvRow& number(float value);
  CsvRow& whole(std::int64_t value);
  CsvRow& rounded(double value, int decimals);

  /// One or more cells that are CSV already, such as a header or what take() gave.
  CsvRow& verbatim(std::string_view cells);

  /// Writes the row, and starts the next.
  void end(TextOutput& file);

  /// The row without a line end. Starts the next.
  std::string take();

 private:
  std::string& next_cell() {
    if (has_cells_) line_ += ',';
    has_cells_ = true;
    return line_;
  }

  std::string line_;
  bool has_cells_ = false;
};

}  // namespace navmend::io
