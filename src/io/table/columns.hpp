#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "io/table/rows.hpp"
#include "io/table/vocabulary.hpp"

namespace navmend::io::text {

struct Column {
  int index = -1;
  double scale = 1;       ///< To the unit that navmend works in.
  bool has_unit = false;  ///< Whether its name states one.

  explicit operator bool() const { return index >= 0; }
};

/// A column that is headed by a number: a beam's angle, or its place in the scan.
struct NumberedColumn {
  int index = 0;
  double number = 0;
};

/// What a header says about the columns of one kind of table.
struct Columns {
  Kind kind = Kind::kOther;
  std::vector<std::string> names;
  std::array<Column, static_cast<int>(Field::kCount)> fields;
  std::vector<NumberedColumn> ranges;
  std::vector<NumberedColumn> bounds;
  bool ranges_are_counted = false;  ///< Headed like "ranges[7]", and so not by their angles.
  std::vector<int> further;         ///< Those that pass from CSV to CSV as they are.
  std::string repeated;             ///< A name that two of the known columns share, if any.

  /// Whether a row has a value in any of these columns, the time's aside.
  [[nodiscard]] bool has_values_in(const Cells& row) const;

  /// Makes the column one of `further`.
  void pass_on(Column& column);

  const Column& operator[](Field field) const { return fields[static_cast<int>(field)]; }
  Column& operator[](Field field) { return fields[static_cast<int>(field)]; }
};

/// Reads the names as those of the first kind whose essential columns they have, the time aside.
std::optional<Columns> recognise_columns(const Cells& names);

/// Reads the names as an IMU's. Empty without a z gyro, an accelerometer or a magnetometer.
std::optional<Columns> imu_columns(const Cells& names);

/// For names that are no kind's: which columns the nearest kind lacks. Empty if none is near.
std::string missing_columns(const Cells& names);

}  // namespace navmend::io::text
