#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/bag/db3.hpp"
#include "io/bag/sqlite.hpp"
#include "navmend/base/detail/text.hpp"
#include "navmend/base/error.hpp"

namespace navmend::io::bag::db3 {
namespace {

/// Whether the file has the length that its header states.
bool has_stated_length(BinaryFile& file) {
  const auto big_endian = [&file](std::uint64_t offset, std::size_t size) {
    std::uint64_t number = 0;
    for (const unsigned char byte : file.peek(offset, size)) number = number << 8 | byte;
    return number;
  };
  const std::uint64_t page_bytes = big_endian(16, 2);
  return (page_bytes == 1 ? 1 << 16 : page_bytes) * big_endian(28, 4) == file.size();
}

class Db3Reader final : public Reader {
 public:
  Db3Reader(BinaryFile file, std::optional<BinaryFile> wal, Monitor& monitor)
      : file_(std::move(file)),
        wal_(std::move(wal)),
        monitor_(monitor),
        has_stated_length_(wal_ || has_stated_length(file_)),
        database_(Database::Access::kRead, file_.descriptor(), wal_ ? wal_->descriptor() : -1) {
    // Without this, SQLite refuses all of a file that is shorter than its header says.
    if (!has_stated_length_) database_.execute("PRAGMA writable_schema = ON");
    if (!has_table("topics") || !has_table("messages")) {
      throw InputError(file_.name(), "is an SQLite database, but no ROS 2 bag");
    }
    read_topics();
    // Sorting without the index would copy the whole bag, and a cut file has lost part of it.
    is_by_index_ =
        has_stated_length_ &&
        database_.prepare("SELECT 1 FROM sqlite_master WHERE name = 'timestamp_idx'").step();
    select(is_by_index_ ? "ORDER BY timestamp, id" : "NOT INDEXED");
    if (!has_stated_length_) {
      warn_of_unfinished(Place::at_byte(file_.name(), file_.size()),
                         "its length is not the one that it states", monitor);
    }
  }

  bool next(Message& message) override {
    constexpr std::int64_t kFarthestNs = std::int64_t{1} << 61;
    while (step()) {
      const auto topic = indexes_.find(rows_->integer(0));
      if (topic == indexes_.end()) {
        monitor_.warn(fmt::format("{}: messages that belong to no topic are left out",
                                  file_.name().string()));
        continue;
      }
      const Time time = time_from_ns(std::clamp(rows_->integer(1), -kFarthestNs, 2 * kFarthestNs));
      message = {topic->second, time, {}, 0, rows_->bytes(2)};
      bytes_read_ += message.bytes.size();
      return true;
    }
    return false;
  }

  [[nodiscard]] const std::vector<Connection>& connections() const override { return topics_; }

  [[nodiscard]] double progress() const override {
    return std::min(static_cast<double>(bytes_read_) / static_cast<double>(file_.size()), 1.0);
  }

 private:
  [[nodiscard]] bool has_table(std::string_view name) const {
    return database_
        .prepare(
            fmt::format("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = '{}'", name))
        .step();
  }

  void read_topics() {
    std::map<std::string, std::pair<std::string, std::string>> definitions;
    if (has_table("message_definitions")) {
      for (Statement row = database_.prepare("SELECT * FROM message_definitions"); row.step();) {
        definitions[row.text("topic_type")] = {row.text("encoded_message_definition"),
                                               row.text("encoding")};
      }
    }
    std::size_t definition_bytes = 0;
    for (Statement row = database_.prepare("SELECT id, * FROM topics"); row.step();) {
      Encoding encoding{Encoding::Syntax::kRos2, row.text("type"), {}, {}};
      const auto& [definition, format] = definitions[encoding.type];
      encoding.definition = definition;
      if (!definition.empty()) set_detail(encoding, key::kDefinitionFormat, format, "ros2msg");
      set_detail(encoding, key::kSerialization, row.text("serialization_format"), "cdr");
      set_detail(encoding, key::kQos, row.text("offered_qos_profiles"));
      set_detail(encoding, key::kTypeHash, row.text("type_description_hash"));
      indexes_[row.integer(0)] = topics_.size();
      topics_.push_back({row.text("name"), std::move(encoding)});
      definition_bytes += definition.size();
      check_connection_limits(file_.name(), topics_.size(), definition_bytes);
    }
  }

  void select(std::string_view how) {
    rows_ = database_.prepare(
        fmt::format("SELECT topic_id, timestamp, data, id FROM messages {}", how));
  }

  /// SQLite marks no file as finished, so any damage may be that of a power loss. It may have hit
  /// only the index: then the table still has the rows that were to come.
  bool step() {
    try {
      if (!rows_ || !rows_->step()) return false;
      latest_ = {rows_->integer(1), rows_->integer(3)};
      ++rows_read_;
      return true;
    } catch (const SqliteError& error) {
      const std::string where = fmt::format("after {} messages", rows_read_);
      if (error.code() == SQLITE_TOOBIG) {
        throw InputError(file_.name(), "has too large a message " + where,
                         std::string(kRecordLimitHint));
      }
      if (error.code() != SQLITE_CORRUPT) {
        throw InputError(file_.name(), fmt::format("cannot be read {}: {}", where, error.what()));
      }
      if (has_stated_length_ && !is_by_index_)
        warn_of_unfinished(file_.name(), "it is damaged " + where, monitor_);
    }
    rows_.reset();
    if (!std::exchange(is_by_index_, false)) return false;
    select(
        fmt::format("NOT INDEXED WHERE (timestamp, id) > ({}, {})", latest_.first, latest_.second));
    return step();
  }

  BinaryFile file_;
  std::optional<BinaryFile> wal_;
  Monitor& monitor_;
  bool has_stated_length_;
  Database database_;
  std::optional<Statement> rows_;
  std::vector<Connection> topics_;
  std::map<std::int64_t, std::size_t> indexes_;
  std::uint64_t rows_read_ = 0;
  std::uint64_t bytes_read_ = 0;
  bool is_by_index_ = false;
  std::pair<std::int64_t, std::int64_t> latest_ = {INT64_MIN, 0};  ///< Timestamp and id.
};

}  // namespace

std::unique_ptr<Reader> open(BinaryFile file, std::optional<BinaryFile> wal, Monitor& monitor) {
  const std::filesystem::path name = file.name();
  try {
    return std::make_unique<Db3Reader>(std::move(file), std::move(wal), monitor);
  } catch (const SqliteError& error) {
    throw InputError(name, "has no list of topics that can be read: " + printable(error.what()));
  }
}

}  // namespace navmend::io::bag::db3
