#include "io/text/formats.hpp"

#include "io/text/carmen_reader.hpp"
#include "io/text/csv_writer.hpp"
#include "io/text/nmea_file.hpp"
#include "io/text/table_reader.hpp"
#include "io/text/text_file.hpp"
#include "io/text/tum_writer.hpp"

namespace navmend::io {

std::unique_ptr<Source> open_text(const Input& input) {
  text::TextFile file(input);
  const std::string_view head = file.peek();
  if (text::looks_like_nmea(head)) return text::open_nmea(input);
  if (text::looks_like_carmen(head)) return text::open_carmen(input);
  if (std::unique_ptr<Source> table = text::open_table(input)) return table;
  throw InputError(input.name, "is in no format that navmend reads");
}

std::vector<OutputFormat> text_outputs() {
  return {{"csv",
           {Kind::kScan, Kind::kFix, Kind::kImu, Kind::kOdometry, Kind::kPose},
           text::create_csv},
          {"nmea", {Kind::kFix}, text::create_nmea},
          {"tum", {Kind::kPose, Kind::kOdometry}, text::create_tum}};
}

}  // namespace navmend::io
