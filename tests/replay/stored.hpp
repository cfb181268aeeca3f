#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>
#include <string>

#include "navmend/base/detail/output_file.hpp"
#include "navmend/base/detail/text.hpp"
#include "support/scratch.hpp"

namespace navmend::test {

/// Whether two cells are equal, or are numbers that differ by a unit in the last place shown. That
/// allows for the rounding of another processor or maths library.
inline bool is_same_cell(std::string_view stored, std::string_view made) {
  if (stored == made) return true;
  const std::size_t point = stored.find('.');
  const std::optional<double> a = parse_number(stored);
  const std::optional<double> b = parse_number(made);
  return a && b && point != std::string_view::npos &&
         std::abs(*a - *b) < 1.5 * std::pow(0.1, static_cast<double>(stored.size() - point - 1));
}

/// Holds lines of blank-separated cells against those in tests/replay/stored/NAME.
inline void expect_stored(const std::string& name, const std::string& text) {
  std::ifstream file("tests/replay/stored/" + name);
  const std::string stored_text(std::istreambuf_iterator<char>(file), {});
  const std::vector<std::string_view> stored = split(stored_text, '\n');
  const std::vector<std::string_view> made = split(text, '\n');
  const char* const hint = "\nIf this change is meant, run: REWRITE_STORED=1 scripts/test replay";
  EXPECT_EQ(made.size(), stored.size()) << "lines in " << name << hint;
  for (std::size_t line = 0; line < std::min(stored.size(), made.size()); ++line) {
    const std::vector<std::string_view> was = split(stored[line], ' ');
    const std::vector<std::string_view> is = split(made[line], ' ');
    ASSERT_TRUE(std::equal(was.begin(), was.end(), is.begin(), is.end(), is_same_cell))
        << name << ":" << line + 1 << "\nstored: " << stored[line] << "\nmade:   " << made[line]
        << hint;
  }
}

/// The same for the run that defines that file, which REWRITE_STORED lets it replace.
inline void store_or_expect(const std::string& name, const std::string& text) {
  if (std::getenv("REWRITE_STORED") != nullptr) write_file("tests/replay/stored/" + name, text);
  expect_stored(name, text);
}

}  // namespace navmend::test
