#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "navmend/base/error.hpp"
#include "navmend/base/monitor.hpp"
#include "navmend/data/sample.hpp"

/// What the three kinds of bag file have in common: messages as bytes, on connections.
namespace navmend::io::bag {

/// For a message, or a chunk of them, packed or unpacked. Recorders close a chunk near 1 MiB, and a
/// raw 8K image has 100 MB.
inline constexpr std::uint64_t kMaxRecordBytes = std::uint64_t{512} << 20;
inline constexpr std::string_view kRecordLimitHint = "a record may hold at most 512 MiB";

/// As many as MCAP can number.
inline constexpr std::size_t kMaxConnections = 65'535;

/// Where the writers close a chunk, as ROS's recorders do.
inline constexpr std::size_t kChunkBytes = 768 << 10;

/// Keys of Encoding::details, beside any others of a ROS 1 connection or an MCAP channel. Each
/// has the name that it has there.
namespace key {
inline constexpr const char* kMd5sum = "md5sum";
inline constexpr const char* kLatching = "latching";
inline constexpr const char* kCaller = "callerid";
inline constexpr const char* kQos = "offered_qos_profiles";
inline constexpr const char* kTypeHash = "topic_type_hash";
inline constexpr const char* kSerialization = "serialization_format";  ///< Absent for ROS's own.
inline constexpr const char* kDefinitionFormat = "definition_format";  ///< Absent for .msg text.
inline constexpr const char* kMcapRecord = "mcap_record";              ///< See kAttachments.
}  // namespace key

/// MCAP's attachment and metadata records travel as messages, with these as topic and type.
inline constexpr std::string_view kAttachments = "mcap:attachments";
inline constexpr std::string_view kMetadata = "mcap:metadata";

inline bool is_mcap_extra(const Encoding& encoding) {
  return encoding.details.count(key::kMcapRecord) > 0;
}

/// One publisher's messages on a topic; in ROS 2, those of all.
struct Connection {
  std::string topic;
  Encoding encoding;
};

/// What tells connections apart: the topic, the type and the details.
using ConnectionKey = std::tuple<std::string, std::string, std::map<std::string, std::string>>;

struct Message {
  std::size_t connection = 0;
  Time log_time;
  Duration transit{};
  std::uint32_t sequence = 0;
  std::string_view bytes;
  std::uint64_t offset = 0;  ///< Of a reader's message or its chunk in the file, or 0.
};

/// Reads one file. Every function throws InputError.
class Reader {
 public:
  virtual ~Reader() = default;

  /// False at the end. The bytes last until the next call.
  virtual bool next(Message& message) = 0;

  /// Those known so far, which for a whole file are all. Message::connection is an index here.
  [[nodiscard]] virtual const std::vector<Connection>& connections() const = 0;

  [[nodiscard]] virtual double progress() const = 0;
};

/// Writes one file. Every function throws OutputError.
class Writer {
 public:
  virtual ~Writer() = default;

  /// Connections are numbered from 0 as they are added.
  virtual void add(const Connection& connection) = 0;

  /// Requires a log time from 1970 to 2106.
  virtual void write(const Message& message) = 0;

  /// Leaves all messages so far in the file, under its name, as an unfinished bag.
  virtual void checkpoint() {}

  virtual void commit() = 0;
};

/// Throws InputError for a file with too many connections, or too much text about them.
void check_connection_limits(const std::filesystem::path& file, std::size_t connections,
                             std::size_t definition_bytes);

void warn_of_unfinished(const Place& place, std::string_view cause, Monitor& monitor);

/// The value of a key, or `otherwise`.
std::string detail(const Encoding& encoding, const std::string& name,
                   std::string_view otherwise = {});

/// Sets a key, unless the value is empty or the one that its absence means.
void set_detail(Encoding& encoding, const std::string& name, std::string_view value,
                std::string_view usual = {});

}  // namespace navmend::io::bag
