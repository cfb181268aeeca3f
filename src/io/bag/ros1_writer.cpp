#include <utility>

#include "io/bag/backlog.hpp"
#include "io/bag/compression.hpp"
#include "io/bag/ros1.hpp"
#include "navmend/base/detail/bytes.hpp"
#include "navmend/base/detail/output_file.hpp"

namespace navmend::io::bag::ros1 {
namespace {

constexpr std::uint32_t kIndexVersion = 1;

void put_text_field(std::string& out, std::string_view name, std::string_view value) {
  put(out, static_cast<std::uint32_t>(name.size() + 1 + value.size()));
  out.append(name).append(1, '=').append(value);
}

/// Builds all of a record but its data, at the end of a string.
class RecordHead {
 public:
  RecordHead(std::string& out, Op op) : out_(out), start_(out.size()) {
    put(out, std::uint32_t{0});
    number("op", op);
  }

  RecordHead& text(std::string_view name, std::string_view value) {
    put_text_field(out_, name, value);
    return *this;
  }

  template <class Number>
  RecordHead& number(std::string_view name, Number value) {
    return text(name, bytes_of(value));
  }

  void close(std::uint32_t data_size) {
    const std::uint32_t size = out_.size() - start_ - sizeof size;
    std::memcpy(out_.data() + start_, &size, sizeof size);
    put(out_, data_size);
  }

  void close_with(std::string_view data) {
    close(data.size());
    out_ += data;
  }

 private:
  std::string& out_;
  std::size_t start_;
};

class Ros1Writer final : public Writer {
 public:
  Ros1Writer(const std::filesystem::path& path, Compression compression)
      : file_(path), compression_(compression), chunk_infos_(path) {
    file_.write(kMagic);
    file_.write(bag_header(0));
  }

  void add(const Connection& connection) override {
    const Encoding& encoding = connection.encoding;
    std::map<std::string, std::string> fields = encoding.details;
    fields["topic"] = connection.topic;
    fields["type"] = encoding.type;
    fields["message_definition"] = encoding.definition;
    fields.try_emplace(key::kMd5sum, "*");  // Matches any.
    std::string data;
    for (const auto& [name, value] : fields) put_text_field(data, name, value);

    const std::uint32_t id = connections_.size();
    RecordHead(connections_.emplace_back().record, Op::kConnection)
        .number("conn", id)
        .text("topic", connection.topic)
        .close_with(data);
  }

  void write(const Message& message) override {
    const std::uint32_t id = message.connection;
    Known& connection = connections_[id];
    if (!std::exchange(connection.is_in_a_chunk, true)) chunk_ += connection.record;
    if (connection.index.empty()) in_chunk_.push_back(id);

    const LogTime time = LogTime::of(message.log_time);
    connection.index.push_back({time, static_cast<std::uint32_t>(chunk_.size())});
    RecordHead(chunk_, Op::kMessage)
        .number("conn", id)
        .number("time", time)
        .close_with(message.bytes);
    start_ = std::min(start_, message.log_time);
    end_ = std::max(end_, message.log_time);
    if (chunk_.size() >= kChunkBytes) close_chunk();
  }

  void checkpoint() override {
    close_chunk();
    file_.checkpoint();
  }

  void commit() override {
    close_chunk();
    const std::uint64_t index_offset = file_.size();
    for (const Known& connection : connections_) file_.write(connection.record);
    chunk_infos_.replay([this](std::string_view bytes) { file_.write(bytes); });
    file_.overwrite(kMagic.size(), bag_header(index_offset));
    file_.commit();
  }

 private:
  struct Known {
    std::string record;
    bool is_in_a_chunk = false;
    std::vector<IndexEntry> index;  ///< Of the open chunk.
  };

  [[nodiscard]] std::string bag_header(std::uint64_t index_offset) const {
    constexpr std::size_t kPaddedBytes = 4096;  // Header and data; ROS overwrites them in place.
    std::string record;
    RecordHead head(record, Op::kBagHeader);
    head.number("index_pos", index_offset)
        .number<std::uint32_t>("conn_count", connections_.size())
        .number("chunk_count", chunk_infos_.count());
    head.close_with(std::string(kPaddedBytes + sizeof(std::uint32_t) - record.size(), ' '));
    return record;
  }

  void close_chunk() {
    if (chunk_.empty()) return;
    const std::uint64_t offset = file_.size();
    if (compression_ != Compression::kNone) compress(compression_, chunk_, packed_);
    const std::string& stored = compression_ == Compression::kNone ? chunk_ : packed_;
    std::string head;
    RecordHead(head, Op::kChunk)
        .text("compression", name_of(compression_))
        .number<std::uint32_t>("size", chunk_.size())
        .close(stored.size());
    file_.write(head);
    file_.write(stored);

    std::string counts;
    for (const std::uint32_t id : in_chunk_) put(counts, id, write_index(id));
    std::string info;
    RecordHead(info, Op::kChunkInfo)
        .number("ver", kIndexVersion)
        .number("chunk_pos", offset)
        .number("start_time", LogTime::of(std::exchange(start_, Time::max())))
        .number("end_time", LogTime::of(std::exchange(end_, Time::min())))
        .number<std::uint32_t>("count", in_chunk_.size())
        .close_with(counts);
    chunk_infos_.add(info);
    chunk_.clear();
    in_chunk_.clear();
  }

  /// Returns how many messages the connection has in the chunk.
  std::uint32_t write_index(std::uint32_t id) {
    std::vector<IndexEntry> index = std::exchange(connections_[id].index, {});
    std::stable_sort(index.begin(), index.end(), [](const IndexEntry& a, const IndexEntry& b) {
      return a.time.time() < b.time.time();
    });
    const std::uint32_t count = index.size();
    std::string record;
    RecordHead(record, Op::kIndex)
        .number("ver", kIndexVersion)
        .number("conn", id)
        .number("count", count)
        .close_with({reinterpret_cast<const char*>(index.data()), count * sizeof(IndexEntry)});
    file_.write(record);
    return count;
  }

  OutputFile file_;
  Compression compression_;
  std::vector<Known> connections_;
  Backlog chunk_infos_;

  std::string chunk_;
  std::string packed_;
  std::vector<std::uint32_t> in_chunk_;
  Time start_ = Time::max();
  Time end_ = Time::min();
};

}  // namespace

std::unique_ptr<Writer> create(const std::filesystem::path& path, Compression compression) {
  return std::make_unique<Ros1Writer>(path, compression);
}

}  // namespace navmend::io::bag::ros1
