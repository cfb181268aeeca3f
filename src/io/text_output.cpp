#include "navmend/io/detail/text_output.hpp"

#include <zlib.h>

#include <array>
#include <new>

#include "navmend/base/detail/text.hpp"

namespace navmend::io {

class TextOutput::Gzip {
 public:
  Gzip() {
    constexpr int kGzipWrapper = 16;
    constexpr int kUsualMemoryLevel = 8;
    // On tables of numbers, the default level is several times slower for a tenth less size.
    if (deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + kGzipWrapper,
                     kUsualMemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  ~Gzip() { ::deflateEnd(&stream_); }
  Gzip(const Gzip&) = delete;
  Gzip& operator=(const Gzip&) = delete;

  void pack(std::string_view text, int flush, OutputFile& file) {
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(text.data()));
    stream_.avail_in = static_cast<uInt>(text.size());
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(packed_.data());
      stream_.avail_out = static_cast<uInt>(packed_.size());
      ::deflate(&stream_, flush);
      file.write({packed_.data(), packed_.size() - stream_.avail_out});
    } while (stream_.avail_out == 0);
  }

 private:
  z_stream stream_{};
  std::array<char, 1 << 16> packed_{};
};

bool is_gzip_name(const std::filesystem::path& path) {
  return to_lower(path.extension().string()) == ".gz";
}

std::string format_ending(const std::filesystem::path& path) {
  return to_lower((is_gzip_name(path) ? path.stem() : path).extension().string());
}

TextOutput::TextOutput(const std::filesystem::path& path)
    : file_(path), gzip_(is_gzip_name(path) ? std::make_unique<Gzip>() : nullptr) {}

TextOutput::~TextOutput() = default;

void TextOutput::write(std::string_view text) {
  is_empty_ = is_empty_ && text.empty();
  if (gzip_) {
    gzip_->pack(text, Z_NO_FLUSH, file_);
  } else {
    file_.write(text);
  }
}

void TextOutput::commit() {
  if (gzip_) gzip_->pack({}, Z_FINISH, file_);
  file_.commit();
}

}  // namespace navmend::io
