#include <algorithm>
#include <utility>

#include "io/bag/backlog.hpp"
#include "io/bag/compression.hpp"
#include "io/bag/mcap.hpp"
#include "navmend/base/detail/bytes.hpp"
#include "navmend/base/detail/output_file.hpp"

namespace navmend::io::bag::mcap {
namespace {

std::string record(Op op, std::string_view content) {
  std::string bytes;
  put(bytes, op);
  put_sized<std::uint64_t>(bytes, content);
  return bytes;
}

class McapWriter final : public Writer {
 public:
  McapWriter(const std::filesystem::path& path, Compression compression)
      : file_(path),
        compression_(compression),
        chunk_indexes_(path),
        attachment_indexes_(path),
        metadata_indexes_(path) {
    std::string header;
    put_sized(header, "ros2");
    put_sized(header, "navmend");
    file_.write(kMagic);
    file_.write(record(Op::kHeader, header));
  }

  void add(const Connection& connection) override {
    Channel& channel = channels_.emplace_back();
    if (is_mcap_extra(connection.encoding)) {
      channel.op = connection.encoding.type == kMetadata ? Op::kMetadata : Op::kAttachment;
      return;
    }
    channel.id = ++channel_count_;
    std::string metadata;
    Encoding encoding = connection.encoding;
    encoding.details.try_emplace(key::kQos);  // rosbag2 expects it.
    for (const auto& [name, value] : encoding.details) {
      if (name == key::kSerialization || name == key::kDefinitionFormat) continue;
      put_sized(metadata, name);
      put_sized(metadata, value);
    }
    std::string content;
    put(content, channel.id, schema_id(encoding));
    put_sized(content, connection.topic);
    put_sized(content, detail(encoding, key::kSerialization, "cdr"));
    put_sized(content, metadata);
    define(Op::kChannel, content, channel_records_);
  }

  void write(const Message& message) override {
    Channel& channel = channels_[message.connection];
    if (channel.op != Op::kMessage) return write_extra(channel.op, message.bytes);
    if (channel.index.empty()) in_chunk_.push_back(message.connection);
    ++channel.count;

    constexpr std::uint64_t kFieldBytes = 22;
    const std::int64_t log_ns = to_ns(message.log_time);
    put(channel.index, log_ns, std::uint64_t{chunk_.size()});
    put(chunk_, Op::kMessage, kFieldBytes + message.bytes.size(), channel.id, message.sequence,
        log_ns, to_ns(message.log_time - message.transit));
    chunk_ += message.bytes;
    chunk_span_.add(log_ns);
    span_.add(log_ns);
    if (chunk_.size() >= kChunkBytes) close_chunk();
  }

  void checkpoint() override {
    close_chunk();
    file_.checkpoint();
  }

  void commit() override {
    close_chunk();
    file_.write(record(Op::kDataEnd, bytes_of(std::uint32_t{0})));  // Chunks have their checksums.
    write_summary();
    file_.write(kMagic);
    file_.commit();
  }

 private:
  struct Channel {
    Op op = Op::kMessage;
    std::uint16_t id = 0;
    std::uint64_t count = 0;
    std::string index;  ///< Of the open chunk.
  };

  /// The least and the greatest of some log times; zeros for none.
  struct Span {
    void add(std::int64_t ns) {
      start_ns = std::exchange(is_empty, false) ? ns : std::min(start_ns, ns);
      end_ns = std::max(end_ns, ns);
    }
    std::int64_t start_ns = 0;
    std::int64_t end_ns = 0;
    bool is_empty = true;
  };

  /// Stores a schema or a channel before the chunk that first uses it, and again in the summary.
  void define(Op op, std::string_view content, std::string& summary) {
    file_.write(record(op, content));
    summary += record(op, content);
  }

  /// A ROS type whose definition was not recorded gets an empty one, since readers need its name.
  std::uint16_t schema_id(const Encoding& encoding) {
    if (encoding.type.empty()) return 0;
    const bool is_ros = encoding.details.count(key::kSerialization) == 0;
    std::string fields;
    put_sized(fields, encoding.type);
    put_sized(fields, detail(encoding, key::kDefinitionFormat, is_ros ? "ros2msg" : ""));
    put_sized(fields, encoding.definition);
    const auto [entry, is_new] = schema_ids_.try_emplace(fields, schema_ids_.size() + 1);
    if (is_new) define(Op::kSchema, std::string(bytes_of(entry->second)) + fields, schema_records_);
    return entry->second;
  }

  void write_extra(Op op, std::string_view content) {
    std::string index;
    put(index, file_.size(), kRecordHeadBytes + content.size());
    index += indexed_fields(op, content);
    if (op == Op::kMetadata) {
      metadata_indexes_.add(record(Op::kMetadataIndex, index));
    } else {
      attachment_indexes_.add(record(Op::kAttachmentIndex, index));
    }
    file_.write(record(op, content));
  }

  void close_chunk() {
    if (chunk_.empty()) return;
    const bool is_packed = compression_ != Compression::kNone;
    if (is_packed) compress(compression_, chunk_, packed_);
    const std::string& stored = is_packed ? packed_ : chunk_;
    const std::string_view compression = is_packed ? name_of(compression_) : "";
    const Span span = std::exchange(chunk_span_, {});

    std::string fields;
    put(fields, span.start_ns, span.end_ns, std::uint64_t{chunk_.size()}, crc_of(chunk_));
    put_sized(fields, compression);
    put(fields, std::uint64_t{stored.size()});
    std::string head;
    put(head, Op::kChunk, std::uint64_t{fields.size() + stored.size()});
    const std::uint64_t offset = file_.size();
    file_.write(head + fields);
    file_.write(stored);

    const std::uint64_t end = file_.size();
    std::string index;
    put(index, span.start_ns, span.end_ns, offset, end - offset);
    put_sized(index, write_message_indexes());
    put(index, file_.size() - end);
    put_sized(index, compression);
    put(index, std::uint64_t{stored.size()}, std::uint64_t{chunk_.size()});
    chunk_indexes_.add(record(Op::kChunkIndex, index));
    chunk_.clear();
  }

  /// Returns the offset of each, by channel.
  std::string write_message_indexes() {
    std::string offsets;
    for (const std::size_t connection : std::exchange(in_chunk_, {})) {
      Channel& channel = channels_[connection];
      put(offsets, channel.id, file_.size());
      std::string content(bytes_of(channel.id));
      put_sized(content, std::exchange(channel.index, {}));
      file_.write(record(Op::kMessageIndex, content));
    }
    return offsets;
  }

  [[nodiscard]] std::string statistics() const {
    std::uint64_t messages = 0;
    std::string counts;
    for (const Channel& channel : channels_) {
      messages += channel.count;
      if (channel.op == Op::kMessage) put(counts, channel.id, channel.count);
    }
    std::string content;
    put(content, messages, static_cast<std::uint16_t>(schema_ids_.size()),
        std::uint32_t{channel_count_}, attachment_indexes_.count(), metadata_indexes_.count(),
        chunk_indexes_.count(), span_.start_ns, span_.end_ns);
    put_sized(content, counts);
    return record(Op::kStatistics, content);
  }

  void write_summary() {
    const std::uint64_t summary_start = file_.size();
    std::uint32_t crc = 0;
    const auto append = [&](std::string_view bytes) {
      crc = crc_of(bytes, crc);
      file_.write(bytes);
    };
    std::string groups;
    std::uint64_t group_start = summary_start;
    const auto close_group = [&](Op op) {
      std::string content;
      put(content, op, group_start, file_.size() - group_start);
      if (file_.size() > group_start) groups += record(Op::kSummaryOffset, content);
      group_start = file_.size();
    };

    append(schema_records_);
    close_group(Op::kSchema);
    append(channel_records_);
    close_group(Op::kChannel);
    append(statistics());
    close_group(Op::kStatistics);
    chunk_indexes_.replay(append);
    close_group(Op::kChunkIndex);
    attachment_indexes_.replay(append);
    close_group(Op::kAttachmentIndex);
    metadata_indexes_.replay(append);
    close_group(Op::kMetadataIndex);

    put(groups, Op::kFooter, kFooterContentBytes, summary_start, file_.size());
    append(groups);
    file_.write(bytes_of(crc));
  }

  OutputFile file_;
  Compression compression_;
  std::vector<Channel> channels_;  ///< By connection.
  std::uint16_t channel_count_ = 0;
  std::map<std::string, std::uint16_t> schema_ids_;
  std::string schema_records_;
  std::string channel_records_;
  Backlog chunk_indexes_;
  Backlog attachment_indexes_;
  Backlog metadata_indexes_;
  Span span_;

  std::string chunk_;
  std::string packed_;
  std::vector<std::size_t> in_chunk_;
  Span chunk_span_;
};

}  // namespace

std::unique_ptr<Writer> create(const std::filesystem::path& path, Compression compression) {
  return std::make_unique<McapWriter>(path, compression);
}

}  // namespace navmend::io::bag::mcap
