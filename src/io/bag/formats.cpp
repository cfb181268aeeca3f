#include "io/bag/formats.hpp"

#include <fmt/core.h>

#include "io/bag/bag_sink.hpp"
#include "io/bag/bag_source.hpp"
#include "io/bag/compression.hpp"
#include "io/bag/db3.hpp"
#include "io/bag/filled_scans.hpp"
#include "io/bag/folder.hpp"
#include "io/bag/mcap.hpp"
#include "io/bag/ros1.hpp"
#include "io/merged_source.hpp"
#include "navmend/base/error.hpp"

namespace navmend::io::bag {
namespace {

/// By default none, as with ROS's own recorders. Throws UsageError for one that is not `allowed`.
Compression chosen_compression(const std::filesystem::path& path, const WriteOptions& options,
                               std::initializer_list<Compression> allowed) {
  const Compression asked = options.compression;
  if (asked == Compression::kAuto || asked == Compression::kNone) return Compression::kNone;
  std::string names = "none";
  for (const Compression compression : allowed) {
    if (compression == asked) return asked;
    names += fmt::format(" or {}", name_of(compression));
  }
  throw UsageError(fmt::format("{}: ROS could not read this format compressed with {}",
                               path.string(), name_of(asked)),
                   "pass --compression " + names);
}

void refuse_pipe(const std::filesystem::path& path) {
  std::error_code absent;
  if (path != "-" && !std::filesystem::is_fifo(path, absent)) return;
  throw UsageError(fmt::format("{}: this format can only be written to a file", path.string()),
                   "--format mcap can go through a pipe");
}

std::unique_ptr<Source> as_one_log(std::vector<std::unique_ptr<Source>> recordings,
                                   const Input& input) {
  std::unique_ptr<Source> log = merge_sources(std::move(recordings));
  return input.needs.values ? with_restored_bounds(std::move(log), input.monitor) : std::move(log);
}

}  // namespace

std::unique_ptr<Source> open_folder(const Input& input) {
  std::vector<std::unique_ptr<Source>> recordings;
  for (std::vector<Part>& parts : recordings_in(input.file, input.monitor)) {
    recordings.push_back(read_recording(input, std::move(parts), nullptr));
  }
  return as_one_log(std::move(recordings), input);
}

std::unique_ptr<Source> open_file(const Input& input) {
  const Part only{input.file, input.name};
  std::unique_ptr<Reader> reader = open_bag_file(only, input.monitor);
  if (!reader) return nullptr;
  std::vector<std::unique_ptr<Source>> recordings;
  recordings.push_back(read_recording(input, {only}, std::move(reader)));
  return as_one_log(std::move(recordings), input);
}

std::unique_ptr<Sink> create_ros1(const std::filesystem::path& path, const WriteOptions& options,
                                  Monitor& monitor) {
  refuse_pipe(path);
  const Compression compression =
      chosen_compression(path, options, {Compression::kBz2, Compression::kLz4});
  return bag_sink(ros1::create(path, compression),
                  {path, rosmsg::Ros::k1, false, options, monitor});
}

std::unique_ptr<Sink> create_mcap(const std::filesystem::path& path, const WriteOptions& options,
                                  Monitor& monitor) {
  const Compression compression =
      chosen_compression(path, options, {Compression::kLz4, Compression::kZstd});
  return bag_sink(mcap::create(path, compression), {path, rosmsg::Ros::k2, true, options, monitor});
}

std::unique_ptr<Sink> create_db3(const std::filesystem::path& path, const WriteOptions& options,
                                 Monitor& monitor) {
  refuse_pipe(path);
  chosen_compression(path, options, {});
  return bag_sink(db3::create(path), {path, rosmsg::Ros::k2, false, options, monitor});
}

}  // namespace navmend::io::bag
