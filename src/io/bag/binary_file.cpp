#include "io/bag/binary_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "navmend/base/error.hpp"

namespace navmend::io::bag {
namespace {

[[noreturn]] void fail_for_scratch(const std::filesystem::path& name) {
  const std::string cause = system_message();
  throw InputError(name, "needs a temporary file, which cannot be written: " + cause,
                   "set TMPDIR to a folder with room for it");
}

}  // namespace

BinaryFile::BinaryFile(std::filesystem::path name, int descriptor)
    : name_(std::move(name)), descriptor_(descriptor) {}

BinaryFile::BinaryFile(const std::filesystem::path& path, std::filesystem::path name)
    : BinaryFile(std::move(name), ::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  struct stat status {};
  if (descriptor_ < 0 || ::fstat(descriptor_, &status) != 0) {
    throw InputError(name_, "cannot be read: " + system_message());
  }
  size_ = status.st_size;
}

BinaryFile BinaryFile::scratch(std::filesystem::path name) {
  std::string pattern = std::filesystem::temp_directory_path() / "navmend-XXXXXX";
  const int descriptor = ::mkostemp(pattern.data(), O_CLOEXEC);
  if (descriptor < 0) fail_for_scratch(name);
  ::unlink(pattern.c_str());
  return {std::move(name), descriptor};
}

BinaryFile::BinaryFile(BinaryFile&& other) noexcept
    : name_(std::move(other.name_)),
      descriptor_(std::exchange(other.descriptor_, -1)),
      size_(other.size_) {}

BinaryFile::~BinaryFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void BinaryFile::read(std::uint64_t offset, std::size_t size, char* bytes) const {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count =
        ::pread(descriptor_, bytes + done, size - done, static_cast<off_t>(offset + done));
    if (count <= 0) {
      const std::string cause = count < 0 ? system_message() : "it has become shorter";
      throw InputError(Place::at_byte(name_, offset + done), "cannot be read: " + cause);
    }
    done += count;
  }
}

std::string_view BinaryFile::peek(std::uint64_t offset, std::size_t size) {
  constexpr std::size_t kCacheBytes = 8 << 10;
  offset = std::min(offset, size_);
  size = std::min<std::uint64_t>(size, size_ - offset);
  if (offset < cache_offset_ || offset + size > cache_offset_ + cache_.size()) {
    cache_.resize(std::min<std::uint64_t>(std::max(size, kCacheBytes), size_ - offset));
    cache_offset_ = offset;
    read(offset, cache_.size(), cache_.data());
  }
  return std::string_view(cache_).substr(offset - cache_offset_, size);
}

void BinaryFile::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0) fail_for_scratch(name_);
    bytes.remove_prefix(count);
    size_ += count;
  }
}

void BinaryFile::ignore_unwritten_end() {
  constexpr std::uint64_t kSectorBytes = 512;
  constexpr std::uint64_t kStepBytes = 1 << 16;
  std::uint64_t end = size_;
  for (bool all_zeros = true; all_zeros && end > 0;) {
    const std::uint64_t start = end - std::min(end, kStepBytes);
    const std::size_t last = peek(start, end - start).find_last_not_of('\0');
    all_zeros = last == std::string_view::npos;
    end = all_zeros ? start : start + last + 1;
  }
  if (size_ - end >= kSectorBytes) size_ = end;
}

}  // namespace navmend::io::bag
