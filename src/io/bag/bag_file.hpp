#pragma once

#include <filesystem>
#include <memory>

#include "io/bag/container.hpp"
#include "navmend/base/monitor.hpp"

namespace navmend::io::bag {

/// One file of a recording.
struct Part {
  std::filesystem::path file;
  std::filesystem::path name;  ///< For messages.
};

/// Whether a file starts as a bag does, or as one that is compressed with zstd.
bool looks_like_bag(std::string_view head);

/// Knows a bag by its first bytes, also one that is compressed as a whole with zstd, which it
/// unpacks into a temporary file. Null if the file is no bag. Throws InputError.
std::unique_ptr<Reader> open_bag_file(const Part& part, Monitor& monitor);

}  // namespace navmend::io::bag
