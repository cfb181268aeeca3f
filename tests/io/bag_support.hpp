#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "navmend/io/log.hpp"
#include "navmend/io/output.hpp"
#include "navmend/rosmsg/detail/types.hpp"
#include "support/scratch.hpp"

namespace navmend::io::bag_test {

using Samples = std::vector<Sample>;
using Path = std::filesystem::path;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsNan;

inline constexpr const char* kBagNames[] = {"a.bag", "a.mcap", "a.db3"};

inline Time at(double seconds) { return time_from_seconds(1'700'000'000) + from_seconds(seconds); }

inline StreamPtr stream_of(const std::string& name, Kind kind, Encoding encoding = {}) {
  return std::make_shared<Stream>(
      Stream{name, kind, Role::kRecorded, {}, std::move(encoding), nullptr, {}});
}

/// A topic whose type navmend does not know, in the generation of the bag with this name.
inline StreamPtr blob_stream(const std::string& name, const Path& bag) {
  const bool is_ros1 = bag.extension() == ".bag";
  return stream_of(name, Kind::kOther,
                   {is_ros1 ? Encoding::Syntax::kRos1 : Encoding::Syntax::kRos2,
                    is_ros1 ? "shed_msgs/Blob" : "shed_msgs/msg/Blob",
                    "uint8[] data\n",
                    {}});
}

inline Sample raw_sample(const StreamPtr& stream, Time time, const std::string& bytes) {
  return {stream, time, {}, {}, {}, std::make_shared<std::string>(bytes)};
}

template <class Value>
Sample sample_of(const StreamPtr& stream, const Value& value) {
  return {stream, value.time, value, {}, {}, nullptr};
}

inline Scan scan_at(double seconds, std::vector<float> ranges_m) {
  Scan scan;
  scan.time = at(seconds);
  scan.first_angle_rad = -1;
  scan.angle_step_rad = 0.25;
  scan.range_max_m = 30;
  scan.ranges_m = std::move(ranges_m);
  return scan;
}

inline Path write_bag(const Path& path, const Samples& samples, const WriteOptions& options = {},
                      Monitor& monitor = silent_monitor()) {
  const auto sink = output_format(path, options).create(path, options, monitor);
  for (const Sample& sample : samples) sink->write(sample);
  sink->commit();
  return path;
}

inline Samples read_bag(const Path& path, Monitor& monitor = silent_monitor(), Needs needs = {}) {
  Samples samples;
  Log({path}, {}, monitor).read("", needs, [&](Sample&& sample) {
    if (sample.stream->role != Role::kTfPose) samples.push_back(std::move(sample));
  });
  return samples;
}

inline Samples on_topic(const Samples& samples, const std::string& name) {
  Samples found;
  for (const Sample& sample : samples) {
    if (sample.stream->name == name) found.push_back(sample);
  }
  return found;
}

/// The value of the topic's first sample.
template <class Value>
Value first_on(const Samples& samples, const std::string& name) {
  return std::get<Value>(on_topic(samples, name).at(0).value);
}

inline std::vector<std::string> bytes_in(const Samples& samples) {
  std::vector<std::string> all;
  all.reserve(samples.size());
  for (const Sample& sample : samples) all.push_back(*sample.raw);
  return all;
}

}  // namespace navmend::io::bag_test
