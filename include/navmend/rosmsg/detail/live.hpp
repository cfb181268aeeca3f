#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "navmend/rosmsg/detail/types.hpp"

/// The ROS messages that only a running node sends or reads. Those that encode a stamp throw
/// std::range_error as RosType::encode() does.
namespace navmend::rosmsg {

/// What a publisher tells its subscribers of its messages.
struct TopicType {
  std::string name;
  std::string checksum;  ///< ROS 1's MD5 sum, or ROS 2's type hash.
  std::string definition;
};

TopicType topic_type(const RosType& type, Ros ros);

/// One status of a diagnostic_msgs/DiagnosticArray.
struct Diagnostic {
  enum class Level : std::uint8_t { kOk, kWarn, kError };

  std::string subject;
  Level level = Level::kOk;
  std::string message;  ///< Empty where there is nothing to say.
  std::vector<std::pair<std::string, std::string>> values;

  /// Adds to the message, and raises the level to at least this one.
  void say(Level at_least, std::string_view words);
};

TopicType diagnostics_type(Ros ros);

/// Each status is named "NODE: SUBJECT", as diagnostic_updater has it.
std::string encode_diagnostics(const std::vector<Diagnostic>& diagnostics, std::string_view node,
                               Time time, Ros ros);

/// Hands `send` the messages for a masked or filled scan or a bridged fix, each with its topic's
/// role. A filled scan's bounds go first, so that no subscriber holds estimates without them. A
/// sample that still has its raw bytes goes out unchanged.
void encode_added(const Sample& made, Ros ros, EstimatesAs estimates_as,
                  const std::function<void(Role, const std::string& bytes)>& send);

TopicType path_type(Ros ros);

/// A nav_msgs/Path stamped `time`, whose poses keep their own stamps.
std::string encode_path(const std::vector<Pose>& poses, const std::string& frame, Time time,
                        Ros ros);

/// A std_msgs/Bool, and a std_msgs/Float32.
TopicType bool_type(Ros ros);
TopicType float_type(Ros ros);
std::string encode_bool(bool value, Ros ros);
std::string encode_float(float value, Ros ros);

/// Empty if the bytes are no rosgraph_msgs/Clock.
std::optional<Time> decode_clock(std::string_view bytes, Ros ros);

}  // namespace navmend::rosmsg
