#include "navmend/io/detail/csv_row.hpp"

#include <fmt/format.h>

#include <utility>

#include "io/text/number_text.hpp"
#include "io/text/time_text.hpp"
#include "navmend/base/detail/text.hpp"

namespace navmend::io {

CsvRow& CsvRow::text(std::string_view value) {
  std::string& line = next_cell();
  const bool is_formula = trim(value).find_first_of("=+-@") == 0 && !parse_number(value);
  const bool needs_quotes = value.find_first_of(",;\"\t\r\n") != std::string_view::npos;
  if (needs_quotes) line += '"';
  if (is_formula) line += '\'';
  for (const char c : value) line.append(c == '"' ? 2 : 1, c);
  if (needs_quotes) line += '"';
  return *this;
}

CsvRow& CsvRow::time(Time value) {
  text::append_seconds(next_cell(), value);
  return *this;
}

CsvRow& CsvRow::number(double value) {
  text::append_number(next_cell(), value);
  return *this;
}

CsvRow& CsvRow::number(float value) {
  text::append_number(next_cell(), value);
  return *this;
}

CsvRow& CsvRow::whole(std::int64_t value) { return verbatim(fmt::format_int(value).c_str()); }

CsvRow& CsvRow::rounded(double value, int decimals) {
  text::append_rounded(next_cell(), value, decimals);
  return *this;
}

CsvRow& CsvRow::verbatim(std::string_view cells) {
  next_cell() += cells;
  return *this;
}

void CsvRow::end(TextOutput& file) {
  line_ += '\n';
  file.write(line_);
  line_.clear();
  has_cells_ = false;
}

std::string CsvRow::take() {
  has_cells_ = false;
  return std::exchange(line_, {});
}

}  // namespace navmend::io
