#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace navmend {

/// A file that appears whole or not at all. Until commit() it has no name, so a failure, Ctrl-C or
/// a kill leaves an earlier file of that name as it was and nothing beside it. (On a file system
/// without unnamed files, such as FAT or NFS, a kill leaves a hidden ".NAME.*.part".)
///
/// "-" is standard output. That, a pipe or a device is written as the data comes.
/// Every function throws OutputError.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// Appends, through a buffer.
  void write(std::string_view bytes);

  /// Replaces bytes that were written before. Fails on a pipe.
  void overwrite(std::uint64_t offset, std::string_view bytes);

  /// Gives the file its name now, with all that was written, so that a crash leaves it behind.
  void checkpoint();

  /// Writes everything to the disk, then gives the file its name.
  void commit();

  /// For a library that seeks and reads back by itself. Do not mix it with write().
  [[nodiscard]] int descriptor() const { return descriptor_; }

  /// Tells of bytes written through descriptor(). Every few megabytes the disk is set to work, so
  /// that commit() has little left to wait for.
  void note_written(std::size_t bytes);

  [[nodiscard]] std::uint64_t size() const { return flushed_ + buffer_.size(); }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  void open_beside_target();
  void flush();
  void take_name();
  void write_through(std::string_view bytes);
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path target_;  ///< With links resolved. Empty if written as the data comes.
  std::filesystem::path part_;    ///< The temporary name, while there is one.
  bool has_name_ = false;
  int descriptor_ = -1;
  std::string buffer_;
  std::uint64_t flushed_ = 0;
  std::size_t unsaved_ = 0;
};

/// Writes a small file in one go.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace navmend
