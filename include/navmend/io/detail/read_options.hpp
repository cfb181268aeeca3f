#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "navmend/base/detail/options.hpp"

namespace navmend::io {

enum class TimeUnit : std::uint8_t { kSeconds, kMillis, kMicros, kNanos, kSpreadsheetDays };
enum class DateOrder : std::uint8_t { kDayFirst, kMonthFirst };
enum class RowOrder : std::uint8_t { kByTime, kAsInFile };
enum class AngleUnit : std::uint8_t { kRadians, kDegrees };

/// The angles of a scan's first and last beam.
struct BeamAngles {
  double first_deg = 0;
  double last_deg = 0;
};

/// Settles what a file leaves open. What is empty is taken from the file.
struct ReadOptions {
  std::vector<std::string> columns;  ///< A table's column names, in place of its header.
  std::optional<TimeUnit> time_unit;
  std::optional<DateOrder> date_order;
  std::optional<char> decimal_mark;
  std::optional<AngleUnit> angle_unit;    ///< Of angles and turn rates whose column names none.
  std::optional<double> range_unit_m;     ///< Of a table's ranges.
  std::optional<BeamAngles> beam_angles;  ///< Of a table's range columns.
  std::optional<double> row_rate_hz;      ///< Of rows and points that have no time.
  std::optional<RowOrder> row_order;      ///< Of a table whose times step back.
  bool skip_bad_rows = false;
};

void describe(ReadOptions& options, OptionTable& table);

}  // namespace navmend::io
