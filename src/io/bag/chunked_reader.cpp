#include "io/bag/chunked_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/bag/compression.hpp"
#include "navmend/base/detail/text.hpp"
#include "navmend/base/error.hpp"

namespace navmend::io::bag {
namespace {

/// Blocks that overlap in time are held together up to this. Past it, their order gives way.
constexpr std::size_t kMaxHeldBytes = 128 << 20;

/// 128 MiB of list, which describes 3 TB of ordinary chunks.
constexpr std::size_t kMaxBlocks = 4 << 20;

constexpr std::string_view kCut = "the file ends inside a record";

constexpr auto kComesLater = [](const auto& a, const auto& b) {
  return std::pair(a->messages[a->taken].log_time, a->offset) >
         std::pair(b->messages[b->taken].log_time, b->offset);
};

constexpr auto kBytesHeldBy = [](const auto& loaded) {
  return loaded.records.capacity() + loaded.messages.capacity() * sizeof(Message);
};

}  // namespace

void ChunkedReader::survey(std::uint64_t offset, std::optional<std::uint64_t> end) {
  is_finished_ = end.has_value();
  if (!is_finished_) file_.ignore_unwritten_end();
  try {
    while (offset < end.value_or(file_.size())) {
      const std::uint64_t next = hop(offset);
      if (next > file_.size()) throw Damage(std::string(kCut));
      offset = next;
    }
    if (!is_finished_) note_damage(offset, "it has no index");
  } catch (const Damage& damage) {
    note_damage(offset, damage.what());
  }
}

void ChunkedReader::order_blocks(bool are_connections_listed) {
  if (is_finished_ && are_connections_listed) {
    std::stable_sort(blocks_.begin(), blocks_.end(),
                     [](const Block& a, const Block& b) { return a.start < b.start; });
    return;
  }
  // Each is then due as early as any that follows it.
  for (std::size_t i = blocks_.size(); i > 1; --i) {
    blocks_[i - 2].start = std::min(blocks_[i - 2].start, blocks_[i - 1].start);
  }
}

void ChunkedReader::note_damage(std::uint64_t offset, const std::string& cause) {
  const Place place = Place::at_byte(file_.name(), offset);
  if (is_finished_) {
    throw InputError(place, "is damaged: " + cause, "copy the file anew from where it came");
  }
  if (first_damage_ && *first_damage_ <= offset) return;
  first_damage_ = offset;
  warn_of_unfinished(place, cause, monitor_);
}

void ChunkedReader::refuse_if_oversized(std::uint64_t offset, std::uint64_t size) const {
  if (size <= kMaxRecordBytes) return;
  throw InputError(Place::at_byte(file_.name(), offset),
                   fmt::format("has a record of {} bytes or more", size),
                   std::string(kRecordLimitHint));
}

std::string_view ChunkedReader::whole_record(std::uint64_t offset, std::uint64_t size) {
  if (offset > file_.size() || size > file_.size() - offset) throw Damage(std::string(kCut));
  refuse_if_oversized(offset, size);
  return file_.peek(offset, size);
}

void ChunkedReader::add_chunk(std::uint64_t offset, std::uint64_t size, Time start) {
  if (blocks_.size() == kMaxBlocks) {
    throw InputError(Place::at_byte(file_.name(), offset),
                     fmt::format("has more than the {} chunks allowed", kMaxBlocks),
                     "split the recording into several files");
  }
  refuse_if_oversized(offset, std::min(size, file_.size() - offset));
  blocks_.push_back({offset, size, start, true});
}

void ChunkedReader::add_loose_record(std::uint64_t offset, std::uint64_t size, Time time) {
  if (size > file_.size() - offset) throw Damage(std::string(kCut));
  Block* const run = blocks_.empty() ? nullptr : &blocks_.back();
  if (run != nullptr && !run->is_chunk && run->offset + run->size == offset &&
      run->size + size <= kChunkBytes) {
    run->size += size;
    run->start = std::min(run->start, time);
  } else {
    add_chunk(offset, size, time);
    blocks_.back().is_chunk = false;
  }
}

void ChunkedReader::count_definition(std::size_t bytes) {
  definition_bytes_ += bytes;
  check_connection_limits(file_.name(), indexes_.size(), definition_bytes_);
}

void ChunkedReader::add_connection(std::uint32_t id, Connection connection) {
  if (!indexes_.try_emplace(id, connections_.size()).second) return;
  const Encoding& encoding = connection.encoding;
  count_definition(connection.topic.size() + encoding.type.size() + encoding.definition.size());
  for (const auto& [name, value] : encoding.details) count_definition(name.size() + value.size());
  connections_.push_back(std::move(connection));
}

std::size_t ChunkedReader::connection_index(std::uint32_t id) const {
  const auto found = indexes_.find(id);
  if (found == indexes_.end()) throw Damage(fmt::format("a message has the unknown topic {}", id));
  return found->second;
}

void ChunkedReader::unpack(const Packing& packing, std::string& records) {
  const Compression compression = compression_named(packing.compression);
  if (compression == Compression::kAuto) {
    throw InputError(Place::at_byte(file_.name(), packing.offset),
                     fmt::format("has a chunk compressed with '{}'",
                                 printable(packing.compression.substr(0, 40))),
                     "navmend reads bz2, lz4 and zstd");
  }
  refuse_if_oversized(packing.offset, packing.size.value_or(0));
  const std::uint64_t left = file_.size() - std::min(packing.offset, file_.size());
  std::string& stored = compression == Compression::kNone ? records : packed_;
  stored.resize(std::min(packing.packed_size, left));
  file_.read(packing.offset, stored.size(), stored.data());

  using Outcome = Unpacker::Outcome;
  const Outcome outcome =
      compression == Compression::kNone
          ? Outcome::kWhole
          : Unpacker::create(compression)
                ->unpack(stored, packing.size.value_or(kMaxRecordBytes), records);
  if (outcome == Outcome::kTooLarge && !packing.size) {
    refuse_if_oversized(packing.offset, kMaxRecordBytes + 1);
  }
  if (packing.packed_size > left) throw Damage(std::string(kCut));
  if (outcome != Outcome::kWhole || records.size() != packing.size.value_or(records.size())) {
    throw Damage("a chunk does not have the size that it states");
  }
}

void ChunkedReader::read_records(const Block& block, Loaded& loaded) {
  try {
    if (block.is_chunk) {
      load_chunk(block, loaded);
    } else {
      unpack({"", block.offset, block.size, block.size}, loaded.records);
    }
  } catch (const Damage& damage) {
    note_damage(block.offset, damage.what());
    const bool is_merely_cut = block.size > file_.size() - block.offset;
    if (!is_merely_cut) loaded.records.clear();
  }
  try {
    for (Cursor records(loaded.records); !records.empty();) take_record(records, loaded.messages);
  } catch (const Damage& damage) {
    note_damage(block.offset, damage.what());
  }
}

void ChunkedReader::load(const Block& block) {
  if (spare_ && kBytesHeldBy(*spare_) > kMaxHeldBytes / 4) spare_.reset();
  std::unique_ptr<Loaded> loaded = spare_ ? std::move(spare_) : std::make_unique<Loaded>();
  loaded->records.clear();
  loaded->messages.clear();
  loaded->taken = 0;
  loaded->offset = block.offset;
  read_records(block, *loaded);
  if (loaded->messages.empty()) return;

  std::vector<Message>& messages = loaded->messages;
  const auto is_earlier = [](const Message& a, const Message& b) {
    return a.log_time < b.log_time;
  };
  if (!std::is_sorted(messages.begin(), messages.end(), is_earlier)) {
    std::stable_sort(messages.begin(), messages.end(), is_earlier);
  }
  held_bytes_ += kBytesHeldBy(*loaded);
  heap_.push_back(std::move(loaded));
  std::push_heap(heap_.begin(), heap_.end(), kComesLater);
}

bool ChunkedReader::is_block_due() const {
  if (next_block_ == blocks_.size()) return false;
  if (heap_.empty()) return true;
  const Loaded& first = *heap_.front();
  const Block& block = blocks_[next_block_];
  return held_bytes_ < kMaxHeldBytes &&
         std::pair(block.start, block.offset) <
             std::pair(first.messages[first.taken].log_time, first.offset);
}

bool ChunkedReader::next(Message& message) {
  while (is_block_due()) load(blocks_[next_block_++]);
  if (heap_.empty()) return false;

  std::pop_heap(heap_.begin(), heap_.end(), kComesLater);
  Loaded& loaded = *heap_.back();
  message = loaded.messages[loaded.taken++];
  message.offset = loaded.offset;
  if (loaded.taken < loaded.messages.size()) {
    std::push_heap(heap_.begin(), heap_.end(), kComesLater);
  } else {
    held_bytes_ -= kBytesHeldBy(loaded);
    spare_ = std::move(heap_.back());
    heap_.pop_back();
  }
  return true;
}

double ChunkedReader::progress() const {
  return static_cast<double>(next_block_) / static_cast<double>(blocks_.size() + 1);
}

}  // namespace navmend::io::bag
