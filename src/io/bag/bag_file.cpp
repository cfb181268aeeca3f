#include "io/bag/bag_file.hpp"

#include <fmt/core.h>

#include "io/bag/compression.hpp"
#include "io/bag/db3.hpp"
#include "io/bag/mcap.hpp"
#include "io/bag/ros1.hpp"
#include "navmend/base/detail/bytes.hpp"
#include "navmend/base/detail/text.hpp"
#include "navmend/base/error.hpp"

namespace navmend::io::bag {
namespace {

constexpr std::size_t kLongestMagic = 16;

/// Sensor data shrink to a third, and a still robot's costmaps to a few hundredths.
constexpr std::uint64_t kMaxPackingRatio = 1'000;
constexpr std::uint64_t kAlwaysUnpackedBytes = 256 << 20;

bool is_bag(std::string_view start) {
  return starts_with(start, ros1::kMagic) || starts_with(start, mcap::kMagic) ||
         starts_with(start, db3::kMagic);
}

bool is_old_ros1(std::string_view start) {
  return starts_with(start, "#ROSBAG V") || starts_with(start, "#ROSRECORD V");
}

/// Stops after its first bytes if they are no bag's.
BinaryFile unpack_whole(BinaryFile& packed, Monitor& monitor) {
  constexpr std::size_t kPieceBytes = 1 << 18;
  BinaryFile plain = BinaryFile::scratch(packed.name());
  const std::unique_ptr<Unpacker> unpacker = Unpacker::create(Compression::kZstd);
  std::string piece(kPieceBytes, '\0');
  std::uint64_t offset = 0;
  try {
    for (bool has_moved = true; has_moved;) {
      std::string_view rest = packed.peek(offset, kPieceBytes);
      const std::size_t offered = rest.size();
      const std::size_t made = unpacker->step(rest, piece.data(), piece.size());
      plain.append({piece.data(), made});
      offset += offered - rest.size();
      has_moved = made > 0 || rest.size() < offered;
      if (plain.size() >= kLongestMagic && !is_bag(plain.peek(0, kLongestMagic))) break;
      if (plain.size() > kAlwaysUnpackedBytes + kMaxPackingRatio * offset) {
        throw InputError(Place::at_byte(packed.name(), offset),
                         fmt::format("unpacks to over {} times its size", kMaxPackingRatio),
                         "if that is right, unpack it with `zstd -d` first");
      }
      monitor.progress("Unpacking",
                       static_cast<double>(offset) / static_cast<double>(packed.size()));
    }
  } catch (const Damage& damage) {
    throw InputError(Place::at_byte(packed.name(), offset),
                     fmt::format("is damaged: {}", damage.what()));
  }
  return plain;
}

std::optional<BinaryFile> write_ahead_log(const Part& part) {
  std::error_code absent;
  const std::string wal = std::filesystem::canonical(part.file, absent).string() + "-wal";
  if (absent || std::filesystem::file_size(wal, absent) == 0 || absent) return std::nullopt;
  return BinaryFile(wal, part.name.string() + "-wal");
}

}  // namespace

bool looks_like_bag(std::string_view head) {
  return is_bag(head) || is_old_ros1(head) || starts_with(head, kZstdMagic);
}

std::unique_ptr<Reader> open_bag_file(const Part& part, Monitor& monitor) {
  BinaryFile stored(part.file, part.name);
  const bool is_packed = starts_with(stored.peek(0, kLongestMagic), kZstdMagic);
  BinaryFile file = is_packed ? unpack_whole(stored, monitor) : std::move(stored);

  const std::string start(file.peek(0, kLongestMagic));
  if (starts_with(start, ros1::kMagic)) return ros1::open(std::move(file), monitor);
  if (starts_with(start, mcap::kMagic)) return mcap::open(std::move(file), monitor);
  if (starts_with(start, db3::kMagic)) {
    return db3::open(std::move(file), write_ahead_log(part), monitor);
  }
  if (starts_with(start, "\x1F\x8B")) {
    throw InputError(part.name, "is a bag compressed with gzip", "unpack it with gzip -d");
  }
  if (is_old_ros1(start)) {
    throw InputError(part.name,
                     fmt::format("starts with '{}', and only version 2.0 can be read",
                                 printable(start.substr(0, start.find('\n')))),
                     "`rosbag fix` brings an older bag up to date");
  }
  return nullptr;
}

}  // namespace navmend::io::bag
