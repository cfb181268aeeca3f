#pragma once

#include <map>
#include <optional>

#include "io/bag/binary_file.hpp"
#include "io/bag/container.hpp"
#include "navmend/base/detail/bytes.hpp"
#include "navmend/base/monitor.hpp"

namespace navmend::io::bag {

/// What ROS 1 bags and MCAP share: messages in blocks whose times may overlap.
///
/// A subclass first hops over the file's outer records, to list the blocks, and so needs no index.
/// Blocks are then loaded as their time comes, and their messages merged. A file that its recorder
/// finished must be sound; any other is read as far as it is whole, with a warning.
class ChunkedReader : public Reader {
 public:
  bool next(Message& message) final;
  [[nodiscard]] const std::vector<Connection>& connections() const final { return connections_; }
  [[nodiscard]] double progress() const final;

 protected:
  /// A chunk, or a run of records outside any.
  struct Block {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;  ///< May reach past the end of a cut file.
    Time start;              ///< No message in it is earlier.
    bool is_chunk = false;
  };

  /// The records of a loaded block, and the messages among them.
  struct Loaded {
    std::string records;
    std::vector<Message> messages;
    std::size_t taken = 0;
    std::uint64_t offset = 0;
  };

  /// Where a chunk's records are, as its header has it.
  struct Packing {
    std::string compression;
    std::uint64_t offset = 0;
    std::uint64_t packed_size = 0;
    std::optional<std::uint64_t> size;  ///< Unknown in a chunk that was never closed.
  };

  ChunkedReader(BinaryFile file, Monitor& monitor) : file_(std::move(file)), monitor_(monitor) {}

  /// Lists the blocks from `offset` on, by calling hop(). `end` is where the recorder finished the
  /// file, if it did.
  void survey(std::uint64_t offset, std::optional<std::uint64_t> end);

  /// Follows survey(). Unless the file lists its connections at its end, each is named only in the
  /// first block that uses it, and so the blocks are loaded in the file's order.
  void order_blocks(bool are_connections_listed);

  /// Looks at one outer record, and returns the offset of the next. Throws Damage.
  virtual std::uint64_t hop(std::uint64_t offset) = 0;

  /// Fills `loaded.records` from a chunk. Throws Damage, and may leave those that came before.
  virtual void load_chunk(const Block& block, Loaded& loaded) = 0;

  /// Takes one record of a block, and adds it to the messages if it is one. Throws Damage.
  virtual void take_record(Cursor& records, std::vector<Message>& messages) = 0;

  void add_chunk(std::uint64_t offset, std::uint64_t size, Time start);
  void add_loose_record(std::uint64_t offset, std::uint64_t size, Time time);

  /// Throws Damage for a record that the file does not hold whole.
  std::string_view whole_record(std::uint64_t offset, std::uint64_t size);

  void unpack(const Packing& packing, std::string& records);

  /// The file's own number for it is `id`. Later ones of that number are ignored.
  void add_connection(std::uint32_t id, Connection connection);
  [[nodiscard]] bool has_connection(std::uint32_t id) const { return indexes_.count(id) > 0; }

  /// Its index in connections(). Throws Damage.
  [[nodiscard]] std::size_t connection_index(std::uint32_t id) const;

  /// Throws InputError once the file's topic names and definitions together are too large.
  void count_definition(std::size_t bytes);

  /// The start of the block that is being loaded.
  [[nodiscard]] Time loading_from() const { return blocks_[next_block_ - 1].start; }

  BinaryFile& file() { return file_; }
  std::vector<Block>& blocks() { return blocks_; }

 private:
  void refuse_if_oversized(std::uint64_t offset, std::uint64_t size) const;
  void load(const Block& block);
  void read_records(const Block& block, Loaded& loaded);
  void note_damage(std::uint64_t offset, const std::string& cause);
  [[nodiscard]] bool is_block_due() const;

  BinaryFile file_;
  Monitor& monitor_;
  bool is_finished_ = false;
  std::optional<std::uint64_t> first_damage_;
  std::vector<Connection> connections_;
  std::map<std::uint32_t, std::size_t> indexes_;
  std::size_t definition_bytes_ = 0;

  std::vector<Block> blocks_;
  std::size_t next_block_ = 0;
  std::vector<std::unique_ptr<Loaded>> heap_;  ///< The one with the earliest message in front.
  std::unique_ptr<Loaded> spare_;              ///< The last one emptied, for its buffers.
  std::size_t held_bytes_ = 0;
  std::string packed_;
};

}  // namespace navmend::io::bag
