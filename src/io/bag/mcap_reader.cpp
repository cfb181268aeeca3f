#include <algorithm>

#include "io/bag/chunked_reader.hpp"
#include "io/bag/mcap.hpp"

namespace navmend::io::bag::mcap {
namespace {

/// Capped at the year 2116, so that times can be subtracted and moved.
Time take_time(Cursor& cursor) {
  constexpr std::uint64_t kLatestNs = std::uint64_t{1} << 62;
  return time_from_ns(static_cast<std::int64_t>(std::min(cursor.take<std::uint64_t>(), kLatestNs)));
}

class McapReader final : public ChunkedReader {
 public:
  McapReader(BinaryFile bag, Monitor& monitor) : ChunkedReader(std::move(bag), monitor) {
    const std::uint64_t size = file().size();
    const bool is_finished =
        size > 2 * kMagic.size() && file().peek(size - kMagic.size(), kMagic.size()) == kMagic;
    survey(kMagic.size(), is_finished ? std::optional(size) : std::nullopt);
    order_blocks(has_listed_channels_);
  }

 private:
  struct Schema {
    std::string name;
    std::string format;
    std::string definition;
  };

  /// Enough for the fixed fields of any record, and the name of a chunk's compression.
  static constexpr std::size_t kPeekBytes = 256;

  std::uint64_t hop(std::uint64_t offset) override {
    Cursor head(whole_record(offset, kRecordHeadBytes));
    const auto op = head.take<Op>();
    const std::uint64_t content = offset + kRecordHeadBytes;
    const std::uint64_t end = content + std::min(head.take<std::uint64_t>(), file().size());
    Cursor start(file().peek(content, std::min<std::uint64_t>(end - content, kPeekBytes)));
    const Time latest = blocks().empty() ? Time() : blocks().back().start;
    switch (op) {
      case Op::kNone:
        throw Damage("a record has the opcode 0");
      case Op::kFooter:
        return end + kMagic.size();
      case Op::kChunk:
        add_chunk(offset, end - offset, take_time(start));
        break;
      case Op::kMessage:
        start.take(sizeof(std::uint16_t) + sizeof(std::uint32_t));
        add_loose_record(offset, end - offset, take_time(start));
        break;
      case Op::kAttachment:
      case Op::kMetadata:
        add_loose_record(offset, end - offset, latest);
        break;
      case Op::kSchema:
      case Op::kChannel:
        take_outer_definition(op, offset, end);
        break;
      case Op::kDataEnd:
        is_in_summary_ = true;
        break;
      default:
        break;
    }
    return end;
  }

  /// In the data, a channel may refer to a schema in an earlier chunk; then it waits for that.
  void take_outer_definition(Op op, std::uint64_t offset, std::uint64_t end) {
    const Cursor content(whole_record(offset, end - offset).substr(kRecordHeadBytes));
    if (op == Op::kSchema) return take_schema(content);
    const bool is_taken = take_channel(content);
    if (is_in_summary_) {
      has_listed_channels_ = is_taken;
    } else if (!is_taken && !blocks().empty()) {
      add_loose_record(offset, end - offset, blocks().back().start);
    }
  }

  void load_chunk(const Block& block, Loaded& loaded) override {
    const std::string_view head = file().peek(block.offset, std::min(block.size, kPeekBytes));
    Cursor fields(head);
    fields.take(kRecordHeadBytes + 2 * sizeof(std::uint64_t));
    Packing packing;
    packing.size = fields.take<std::uint64_t>();
    const auto crc = fields.take<std::uint32_t>();
    packing.compression = fields.take_sized();
    packing.packed_size = fields.take<std::uint64_t>();
    packing.offset = block.offset + head.size() - fields.rest().size();
    const std::uint64_t room = block.offset + block.size - packing.offset;
    if (packing.packed_size > room && block.offset + block.size <= file().size()) {
      throw Damage("a chunk's records are longer than the chunk");
    }
    unpack(packing, loaded.records);
    if (crc != 0 && crc != crc_of(loaded.records)) throw Damage("a chunk fails its checksum");
  }

  void take_record(Cursor& records, std::vector<Message>& messages) override {
    const auto op = records.take<Op>();
    Cursor content(records.take_sized<std::uint64_t>());
    if (op == Op::kMessage) {
      Message message;
      message.connection = connection_index(content.take<std::uint16_t>());
      message.sequence = content.take<std::uint32_t>();
      message.log_time = take_time(content);
      message.transit = message.log_time - take_time(content);
      message.bytes = content.rest();
      messages.push_back(message);
    } else if (op == Op::kSchema) {
      take_schema(content);
    } else if (op == Op::kChannel) {
      if (!take_channel(content)) throw Damage("a channel has an unknown schema");
    } else if (op == Op::kAttachment || op == Op::kMetadata) {
      take_extra(op, content, messages);
    }
  }

  void take_schema(Cursor content) {
    const auto id = content.take<std::uint16_t>();
    if (id == 0 || schemas_.count(id) > 0) return;
    count_definition(content.rest().size());
    schemas_[id] = {std::string(content.take_sized()), std::string(content.take_sized()),
                    std::string(content.take_sized())};
  }

  /// False if its schema is not known yet.
  bool take_channel(Cursor content) {
    const auto id = content.take<std::uint16_t>();
    if (has_connection(id)) return true;
    const auto found = schemas_.find(content.take<std::uint16_t>());
    if (found == schemas_.end()) return false;
    const Schema& schema = found->second;
    const std::string_view topic = content.take_sized();
    const std::string_view serialization = content.take_sized();

    const bool is_ros1 = serialization == "ros1";
    Encoding encoding{is_ros1 ? Encoding::Syntax::kRos1 : Encoding::Syntax::kRos2,
                      schema.name,
                      schema.definition,
                      {}};
    for (Cursor metadata(content.take_sized()); !metadata.empty();) {
      const std::string name(metadata.take_sized());
      encoding.details[name] = metadata.take_sized();
    }
    encoding.details.erase(key::kMcapRecord);
    if (!is_ros1) set_detail(encoding, key::kSerialization, serialization, "cdr");
    if (!is_ros1 && !schema.definition.empty()) {
      set_detail(encoding, key::kDefinitionFormat, schema.format, "ros2msg");
    }
    add_connection(id, {std::string(topic), std::move(encoding)});
    return true;
  }

  /// These have no time of their own, and come before the messages around them.
  void take_extra(Op op, Cursor content, std::vector<Message>& messages) {
    indexed_fields(op, content.rest());  // Damage shows here, not in a writer.
    // rosbag2's list of a file's topics and counts would be wrong in any other file.
    if (op == Op::kMetadata && Cursor(content).take_sized() == "rosbag2") return;
    const std::string name(op == Op::kMetadata ? kMetadata : kAttachments);
    const std::uint32_t id = UINT16_MAX + static_cast<int>(op);
    add_connection(id, {name, {Encoding::Syntax::kRos2, name, {}, {{key::kMcapRecord, name}}}});
    messages.push_back({connection_index(id), loading_from(), {}, 0, content.rest()});
  }

  std::map<std::uint16_t, Schema> schemas_ = {{0, {}}};  ///< 0 is no schema.
  bool is_in_summary_ = false;
  bool has_listed_channels_ = false;
};

}  // namespace

std::string indexed_fields(Op op, std::string_view content) {
  std::string index;
  Cursor fields(content);
  if (op == Op::kMetadata) {
    put_sized(index, fields.take_sized());
    return index;
  }
  index = fields.take(2 * sizeof(std::uint64_t));  // Log time and creation time.
  const std::string_view name = fields.take_sized();
  const std::string_view media_type = fields.take_sized();
  put(index, std::uint64_t{fields.take_sized<std::uint64_t>().size()});
  put_sized(index, name);
  put_sized(index, media_type);
  return index;
}

std::unique_ptr<Reader> open(BinaryFile file, Monitor& monitor) {
  return std::make_unique<McapReader>(std::move(file), monitor);
}

}  // namespace navmend::io::bag::mcap
