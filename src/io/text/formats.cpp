#include "io/text/formats.hpp"

#include "io/text/csv_writer.hpp"
#include "io/text/table_reader.hpp"
#include "navmend/base/error.hpp"

namespace navmend::io {

std::unique_ptr<Source> open_text(const Input& input) {
  if (std::unique_ptr<Source> table = text::open_table(input)) return table;
  throw InputError(input.name, "is in no format that navmend reads");
}

std::vector<OutputFormat> text_outputs() {
  return {{"csv",
           {Kind::kScan, Kind::kFix, Kind::kImu, Kind::kOdometry, Kind::kPose},
           text::create_csv}};
}

}  // namespace navmend::io
