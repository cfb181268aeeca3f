#include "navmend/io/detail/track_tables.hpp"

#include <fmt/core.h>

#include "navmend/base/error.hpp"

namespace navmend::io {
namespace {

constexpr int kMetreDecimals = 6;
constexpr int kDegreeDecimals = 9;

/// Devices and pipes have no extension.
const std::filesystem::path& as_table(const std::filesystem::path& path) {
  const std::string extension = format_ending(path);
  if (extension.empty() || extension == ".csv" || extension == ".txt") return path;
  throw UsageError(fmt::format("{}: this command writes a CSV table", path.string()),
                   "give the output a name that ends in .csv");
}

}  // namespace

ForecastTable::ForecastTable(const std::filesystem::path& path, bool has_height, bool has_place)
    : file_(as_table(path)), has_height_(has_height), has_place_(has_place) {
  file_.write(fmt::format("time_s,step,x_m,y_m{},bound_m{}\n", has_height ? ",z_m" : "",
                          has_place ? ",lat_deg,lon_deg" : ""));
}

void ForecastTable::write(const ForecastRow& row) {
  row_.time(row.time).whole(row.step);
  row_.rounded(row.x_m, kMetreDecimals).rounded(row.y_m, kMetreDecimals);
  if (has_height_) row_.rounded(row.z_m, kMetreDecimals);
  row_.rounded(row.bound_m, kMetreDecimals);
  if (has_place_) {
    row_.rounded(row.place.lat_deg, kDegreeDecimals).rounded(row.place.lon_deg, kDegreeDecimals);
  }
  row_.end(file_);
}

AlarmTable::AlarmTable(const std::filesystem::path& path) : file_(as_table(path)) {
  file_.write("time_s,kind,size_m,end_s\n");
}

void AlarmTable::write(const Alarm& alarm) {
  CsvRow row;
  row.time(alarm.time).text(to_string(alarm.kind)).rounded(alarm.size_m, kMetreDecimals);
  (alarm.end ? row.time(*alarm.end) : row.number(kNaN)).end(file_);
}

}  // namespace navmend::io
