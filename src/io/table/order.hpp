#pragma once

#include <memory>

#include "io/table/layout.hpp"

namespace navmend::io::text {

/// Reads a table's times, and tells whether its rows were put out of order. That is not so where
/// the clock itself stepped back. Throws InputError if they were, and cannot be sorted.
bool needs_sorting(const TableLayout& layout, const Input& input);

/// Holds all samples, and gives them out by time.
std::unique_ptr<Source> sorted_by_time(std::unique_ptr<Source> rows);

}  // namespace navmend::io::text
