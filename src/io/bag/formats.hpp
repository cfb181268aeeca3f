#pragma once

#include <memory>

#include "io/input.hpp"
#include "navmend/io/output.hpp"

namespace navmend::io::bag {

/// Reads the bags in a folder as one log. Throws InputError.
std::unique_ptr<Source> open_folder(const Input& input);

/// Null for a file that is compressed with zstd, and is no bag. Throws InputError.
std::unique_ptr<Source> open_file(const Input& input);

std::unique_ptr<Sink> create_mcap(const std::filesystem::path& path, const WriteOptions& options,
                                  Monitor& monitor);
std::unique_ptr<Sink> create_ros1(const std::filesystem::path& path, const WriteOptions& options,
                                  Monitor& monitor);
std::unique_ptr<Sink> create_db3(const std::filesystem::path& path, const WriteOptions& options,
                                 Monitor& monitor);

}  // namespace navmend::io::bag
