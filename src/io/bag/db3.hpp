#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "io/bag/binary_file.hpp"
#include "io/bag/container.hpp"
#include "navmend/base/monitor.hpp"

/// rosbag2's SQLite storage, with the tables `topics`, `messages` and, from its schema 4 on,
/// `message_definitions`.
namespace navmend::io::bag::db3 {

inline constexpr std::string_view kMagic{"SQLite format 3\0", 16};

/// `wal` is the write-ahead log that a recorder left beside the file, with its latest messages.
std::unique_ptr<Reader> open(BinaryFile file, std::optional<BinaryFile> wal, Monitor& monitor);

std::unique_ptr<Writer> create(const std::filesystem::path& path);

}  // namespace navmend::io::bag::db3
