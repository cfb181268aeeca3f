#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "io/bag/binary_file.hpp"

namespace navmend::io::bag {

/// Index records that wait for the end of a bag. They grow with its length, so all but the last
/// few megabytes wait in a temporary file.
class Backlog {
 public:
  explicit Backlog(std::filesystem::path bag) : bag_(std::move(bag)) {}

  void add(std::string_view record) {
    ++count_;
    latest_ += record;
    if (latest_.size() < kPieceBytes) return;
    if (!earlier_) earlier_.emplace(BinaryFile::scratch(bag_));
    earlier_->append(latest_);
    latest_.clear();
  }

  /// Calls `take(std::string_view)` with all the bytes, piece by piece.
  template <class Take>
  void replay(Take take) {
    for (std::uint64_t offset = 0; earlier_ && offset < earlier_->size(); offset += kPieceBytes) {
      take(earlier_->peek(offset, kPieceBytes));
    }
    take(latest_);
  }

  [[nodiscard]] std::uint32_t count() const { return count_; }

 private:
  static constexpr std::size_t kPieceBytes = 4 << 20;

  std::filesystem::path bag_;
  std::optional<BinaryFile> earlier_;
  std::string latest_;
  std::uint32_t count_ = 0;
};

}  // namespace navmend::io::bag
