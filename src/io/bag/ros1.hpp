#pragma once

#include <algorithm>
#include <filesystem>
#include <memory>

#include "io/bag/binary_file.hpp"
#include "io/bag/container.hpp"
#include "navmend/io/output.hpp"

/// The ROS 1 bag format, version 2.0. A record is a header of "name=value" fields and then data,
/// each after its length.
namespace navmend::io::bag::ros1 {

inline constexpr std::string_view kMagic = "#ROSBAG V2.0\n";

enum class Op : std::uint8_t {
  kMessage = 2,
  kBagHeader = 3,
  kIndex = 4,
  kChunk = 5,
  kChunkInfo = 6,
  kConnection = 7,
};

/// A log time. ROS drops a message logged at 0, so 0 is stored as its TIME_MIN, one nanosecond.
struct LogTime {
  static LogTime of(Time time) {
    const std::int64_t ns = std::max<std::int64_t>(to_ns(time), 1);
    return {static_cast<std::uint32_t>(ns / 1'000'000'000),
            static_cast<std::uint32_t>(ns % 1'000'000'000)};
  }

  [[nodiscard]] Time time() const {
    const std::int64_t ns = std::int64_t{sec} * 1'000'000'000 + nsec;
    return time_from_ns(ns == 1 ? 0 : ns);
  }

  std::uint32_t sec;
  std::uint32_t nsec;
};

/// The records that follow a chunk list its messages like this.
struct IndexEntry {
  LogTime time;
  std::uint32_t offset;  ///< In the unpacked chunk.
};

std::unique_ptr<Reader> open(BinaryFile file, Monitor& monitor);

/// Requires kNone, kBz2 or kLz4.
std::unique_ptr<Writer> create(const std::filesystem::path& path, Compression compression);

}  // namespace navmend::io::bag::ros1
