#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace navmend::io::bag {

/// An open file that is read at any offset. Every function throws InputError.
class BinaryFile {
 public:
  /// Opens `path` for reading; messages call it `name`.
  BinaryFile(const std::filesystem::path& path, std::filesystem::path name);

  /// An empty file in the temporary folder, which has no name there and so cannot be left behind.
  static BinaryFile scratch(std::filesystem::path name);

  BinaryFile(BinaryFile&& other) noexcept;
  BinaryFile& operator=(BinaryFile&&) = delete;
  ~BinaryFile();

  /// Copies `size` bytes, which must all be there.
  void read(std::uint64_t offset, std::size_t size, char* bytes) const;

  /// Up to `size` bytes, fewer at the end of the file, through a small cache. They last until the
  /// next peek.
  std::string_view peek(std::uint64_t offset, std::size_t size);

  /// Only for a scratch file.
  void append(std::string_view bytes);

  /// Makes the file end before a long run of zeros at its end. File systems leave those for the
  /// blocks that a power loss kept from the disk.
  void ignore_unwritten_end();

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const std::filesystem::path& name() const { return name_; }

 private:
  BinaryFile(std::filesystem::path name, int descriptor);

  std::filesystem::path name_;
  int descriptor_;
  std::uint64_t size_ = 0;
  std::string cache_;
  std::uint64_t cache_offset_ = 0;
};

}  // namespace navmend::io::bag
