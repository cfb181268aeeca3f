#pragma once

#include <filesystem>

#include "navmend/core/detail/local_frame.hpp"
#include "navmend/data/alarm.hpp"
#include "navmend/io/detail/csv_row.hpp"
#include "navmend/io/detail/text_output.hpp"

namespace navmend::io {

struct ForecastRow {
  Time time;
  int step = 1;
  double x_m = 0;
  double y_m = 0;
  double z_m = 0;  ///< NaN leaves the cell empty.
  double bound_m = 0;
  LatLon place;
};

/// The CSV file that `forecast` writes. Both tables throw UsageError for the name of another
/// format, and otherwise as TextOutput does.
class ForecastTable {
 public:
  /// The flags add the column z_m, and the columns lat_deg and lon_deg.
  ForecastTable(const std::filesystem::path& path, bool has_height, bool has_place);

  void write(const ForecastRow& row);
  void commit() { file_.commit(); }

 private:
  TextOutput file_;
  CsvRow row_;
  bool has_height_;
  bool has_place_;
};

/// The CSV file that `watch` writes.
class AlarmTable {
 public:
  explicit AlarmTable(const std::filesystem::path& path);

  /// A size of NaN, and no end, leave their cells empty.
  void write(const Alarm& alarm);
  void commit() { file_.commit(); }

 private:
  TextOutput file_;
};

}  // namespace navmend::io
