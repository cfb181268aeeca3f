#pragma once

#include "io/table/layout.hpp"

namespace navmend::io::text {

/// Settles which columns give a table's times, where its first rows say more than its header.
void find_time_columns(TableLayout& layout, const ReadOptions& options);

/// "12:35:19.5" for "123519.5"; empty for a cell that is no such time of day.
std::string spelt_clock(std::string_view digits);

}  // namespace navmend::io::text
