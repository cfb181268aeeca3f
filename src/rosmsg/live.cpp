#include "navmend/rosmsg/detail/live.hpp"

#include <fmt/core.h>

#include "rosmsg/values.hpp"
#include "rosmsg/wire.hpp"

namespace navmend::rosmsg {
namespace wire {
namespace {

/// A string that names no frame, and so keeps a leading slash.
struct FreeText {
  std::string text;
  template <class Visit>
  void fields(Visit& visit) {
    std::vector<char> bytes(text.begin(), text.end());
    if (visit.ros() == Ros::k2) bytes.push_back('\0');
    visit("bytes", bytes);
  }
};

struct KeyValue {
  FreeText key;
  FreeText value;
  template <class Visit>
  void fields(Visit& visit) {
    visit("key", key)("value", value);
  }
};

struct DiagnosticStatus {
  std::uint8_t level = 0;
  FreeText name;
  FreeText message;
  FreeText hardware_id;
  std::vector<KeyValue> values;
  template <class Visit>
  void fields(Visit& visit) {
    visit("level", level)("name", name)("message", message);
    visit("hardware_id", hardware_id)("values", values);
  }
};

/// Both a Path and a DiagnosticArray are a header and a list.
template <class Item>
std::string encode_list(std::vector<Item>& items, const std::string& frame, Time time, Ros ros) {
  const Sample stamped{nullptr, time, {}, frame, {}, nullptr};
  msg::Header header = Pack{ros, {}, stamped}.header("");
  std::string bytes;
  WireWriter(bytes, ros)("header", header)("items", items);
  return bytes;
}

std::string used_type(std::string_view name, std::string_view text) {
  return fmt::format("{:=<80}\nMSG: {}\n{}", "", name, text);
}

}  // namespace
}  // namespace wire

TopicType topic_type(const RosType& type, Ros ros) {
  const std::string_view checksum = ros == Ros::k1 ? type.facts().md5sum : type.facts().type_hash;
  return {type.name(ros), std::string(checksum), type.definition(ros)};
}

void Diagnostic::say(Level at_least, std::string_view words) {
  level = std::max(level, at_least);
  if (!message.empty()) message += "; ";
  message += words;
}

// DDS sends no definitions. `scripts/test live` works the checksums out anew.
TopicType diagnostics_type(Ros ros) {
  if (ros == Ros::k2) {
    return {"diagnostic_msgs/msg/DiagnosticArray",
            "RIHS01_5a8a36efb05fb25070fa0fb3810290c0e6cd4862b54a8fb975a1ee8dc55a333e", ""};
  }
  return {"diagnostic_msgs/DiagnosticArray", "60810da900de1dd6ddd437c3503511da",
          "std_msgs/Header header\ndiagnostic_msgs/DiagnosticStatus[] status\n" +
              wire::used_type("std_msgs/Header", "uint32 seq\ntime stamp\nstring frame_id\n") +
              wire::used_type("diagnostic_msgs/DiagnosticStatus",
                              "byte OK=0\nbyte WARN=1\nbyte ERROR=2\nbyte STALE=3\nbyte level\n"
                              "string name\nstring message\nstring hardware_id\n"
                              "diagnostic_msgs/KeyValue[] values\n") +
              wire::used_type("diagnostic_msgs/KeyValue", "string key\nstring value\n")};
}

std::string encode_diagnostics(const std::vector<Diagnostic>& diagnostics, std::string_view node,
                               Time time, Ros ros) {
  std::vector<wire::DiagnosticStatus> statuses;
  for (const Diagnostic& diagnostic : diagnostics) {
    wire::DiagnosticStatus& status = statuses.emplace_back();
    status.level = static_cast<std::uint8_t>(diagnostic.level);
    status.name.text = fmt::format("{}: {}", node, diagnostic.subject);
    status.message.text = diagnostic.message.empty() ? "OK" : diagnostic.message;
    status.hardware_id.text = node;
    for (const auto& [key, value] : diagnostic.values) status.values.push_back({{key}, {value}});
  }
  return wire::encode_list(statuses, "", time, ros);
}

TopicType path_type(Ros ros) {
  if (ros == Ros::k2) {
    return {"nav_msgs/msg/Path",
            "RIHS01_1957a5bb3cee5da65c4e52e52b65a93df227efce4c20f8458b36e73066ca334b", ""};
  }
  const RosType& pose = *ros_type_of(Pose());
  return {"nav_msgs/Path", "6227e2b7e9cce15051f669a5e197bbf7",
          "std_msgs/Header header\ngeometry_msgs/PoseStamped[] poses\n" +
              wire::used_type(pose.name(ros), pose.definition(ros))};
}

void encode_added(const Sample& made, Ros ros, EstimatesAs estimates_as,
                  const std::function<void(Role, const std::string& bytes)>& send) {
  const RosType& type = *ros_type_of(made.value);
  std::string bytes;
  if (made.stream->role == Role::kFilled) {
    type.encode({made.stream,
                 made.log_time,
                 bounds_as_scan(*made.get<Scan>()),
                 made.frame,
                 {},
                 nullptr,
                 made.envelope},
                ros, estimates_as, bytes);
    send(Role::kBound, bytes);
  }
  if (!made.raw) type.encode(made, ros, estimates_as, bytes);
  send(made.stream->role, made.raw ? *made.raw : bytes);
}

std::string encode_path(const std::vector<Pose>& poses, const std::string& frame, Time time,
                        Ros ros) {
  std::vector<wire::msg::PoseStamped> messages;
  for (const Pose& pose : poses) {
    const Sample sample{nullptr, time, pose, frame, {}, nullptr};
    wire::Pack{ros, {}, sample}(messages.emplace_back());
  }
  return wire::encode_list(messages, frame, time, ros);
}

TopicType bool_type(Ros ros) {
  if (ros == Ros::k1) return {"std_msgs/Bool", "8b94c1b53db61fb6aed406028ad6332a", "bool data\n"};
  return {"std_msgs/msg/Bool",
          "RIHS01_feb91e995ff9ebd09c0cb3d2aed18b11077585839fb5db80193b62d74528f6c9", ""};
}

TopicType float_type(Ros ros) {
  if (ros == Ros::k1)
    return {"std_msgs/Float32", "73fcbf46b49191e672908e50842a83d4", "float32 data\n"};
  return {"std_msgs/msg/Float32",
          "RIHS01_7170d3d8f841f7be3172ce5f4f59f3a4d7f63b0447e8b33327601ad64d83d6e2", ""};
}

std::string encode_bool(bool value, Ros ros) {
  std::string bytes;
  wire::WireWriter(bytes, ros)("data", value);
  return bytes;
}

std::string encode_float(float value, Ros ros) {
  std::string bytes;
  wire::WireWriter(bytes, ros)("data", value);
  return bytes;
}

std::optional<Time> decode_clock(std::string_view bytes, Ros ros) {
  try {
    wire::msg::Stamp stamp;
    wire::WireReader reader(bytes, ros);
    if (!reader("clock", stamp).is_at_end()) return std::nullopt;
    Sample at_zero;
    return wire::Unpack{ros, at_zero}.time_of(stamp);
  } catch (const navmend::Damage&) {
    return std::nullopt;
  }
}

}  // namespace navmend::rosmsg
