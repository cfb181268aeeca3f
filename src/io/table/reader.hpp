#pragma once

#include <memory>

#include "io/input.hpp"

namespace navmend::io::text {

/// The key in a CSV stream's Encoding::details that holds how many further columns it has. Their
/// header is the Encoding's definition, and a row's further cells are the Sample's raw bytes.
inline constexpr const char* kFurtherColumnCount = "further_columns";

/// Reads CSV of any kind, and TUM, KITTI and EuRoC poses. Null if the file is no table.
std::unique_ptr<Source> open_table(const Input& input);

}  // namespace navmend::io::text
