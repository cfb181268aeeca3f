#include "io/bag/compression.hpp"

#include <bzlib.h>
#include <fmt/core.h>
#include <lz4frame.h>
#include <zstd.h>

#include <algorithm>
#include <new>
#include <utility>

#include "navmend/base/detail/bytes.hpp"

namespace navmend::io::bag {
namespace {

constexpr std::size_t kMostPerStep = 2 << 20;

/// Beyond this, a frame is first unpacked without keeping it, to learn its size.
constexpr std::size_t kUnmeasuredBytes = 30 << 20;

class Bz2Unpacker final : public Unpacker {
 public:
  Bz2Unpacker() : Unpacker(Compression::kBz2) {
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  ~Bz2Unpacker() override { BZ2_bzDecompressEnd(&stream_); }

  std::size_t step(std::string_view& packed, char* out, std::size_t room) override {
    if (is_frame_whole_) return 0;
    stream_.next_in = const_cast<char*>(packed.data());
    stream_.avail_in = packed.size();
    stream_.next_out = out;
    stream_.avail_out = room;
    const int status = BZ2_bzDecompress(&stream_);
    if (status < 0) throw Damage("its bz2 data are corrupt");
    is_frame_whole_ = status == BZ_STREAM_END;
    packed.remove_prefix(packed.size() - stream_.avail_in);
    return room - stream_.avail_out;
  }

 private:
  bz_stream stream_{};
};

class Lz4Unpacker final : public Unpacker {
 public:
  Lz4Unpacker() : Unpacker(Compression::kLz4) {
    if (LZ4F_createDecompressionContext(&context_, LZ4F_VERSION) != 0) throw std::bad_alloc();
  }
  ~Lz4Unpacker() override { LZ4F_freeDecompressionContext(context_); }

  std::size_t step(std::string_view& packed, char* out, std::size_t room) override {
    std::size_t taken = packed.size();
    const std::size_t wanted =
        LZ4F_decompress(context_, out, &room, packed.data(), &taken, nullptr);
    if (LZ4F_isError(wanted) != 0) {
      throw Damage(fmt::format("its lz4 data are corrupt ({})", LZ4F_getErrorName(wanted)));
    }
    is_frame_whole_ = wanted == 0;
    packed.remove_prefix(taken);
    return room;
  }

 private:
  LZ4F_dctx* context_ = nullptr;
};

class ZstdUnpacker final : public Unpacker {
 public:
  ZstdUnpacker() : Unpacker(Compression::kZstd) {
    if (context_ == nullptr) throw std::bad_alloc();
  }
  ~ZstdUnpacker() override { ZSTD_freeDCtx(context_); }

  std::size_t step(std::string_view& packed, char* out, std::size_t room) override {
    ZSTD_inBuffer from{packed.data(), packed.size(), 0};
    ZSTD_outBuffer to{out, room, 0};
    const std::size_t wanted = ZSTD_decompressStream(context_, &to, &from);
    if (ZSTD_isError(wanted) != 0) {
      throw Damage(fmt::format("its zstd data are corrupt ({})", ZSTD_getErrorName(wanted)));
    }
    is_frame_whole_ = wanted == 0;
    packed.remove_prefix(from.pos);
    return to.pos;
  }

 private:
  ZSTD_DCtx* context_ = ZSTD_createDCtx();
};

// With room for the worst case, the three compressors fail only for want of memory.

void compress_bz2(std::string_view bytes, std::string& packed) {
  constexpr int kBlockHundredKb = 9;
  unsigned size = bytes.size() + bytes.size() / 100 + 601;
  packed.resize(size);
  if (BZ2_bzBuffToBuffCompress(packed.data(), &size, const_cast<char*>(bytes.data()), bytes.size(),
                               kBlockHundredKb, 0, 0) != BZ_OK) {
    throw std::bad_alloc();
  }
  packed.resize(size);
}

/// ROS 1's own reader takes only independent blocks, with a checksum and without a content size.
void compress_lz4(std::string_view bytes, std::string& packed) {
  LZ4F_preferences_t preferences{};
  preferences.frameInfo.blockSizeID = LZ4F_max1MB;
  preferences.frameInfo.blockMode = LZ4F_blockIndependent;
  preferences.frameInfo.contentChecksumFlag = LZ4F_contentChecksumEnabled;
  packed.resize(LZ4F_compressFrameBound(bytes.size(), &preferences));
  const std::size_t size =
      LZ4F_compressFrame(packed.data(), packed.size(), bytes.data(), bytes.size(), &preferences);
  if (LZ4F_isError(size) != 0) throw std::bad_alloc();
  packed.resize(size);
}

void compress_zstd(std::string_view bytes, std::string& packed) {
  packed.resize(ZSTD_compressBound(bytes.size()));
  const std::size_t size =
      ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), ZSTD_CLEVEL_DEFAULT);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  packed.resize(size);
}

}  // namespace

std::string_view name_of(Compression compression) {
  constexpr std::string_view kNames[] = {"none", "none", "bz2", "lz4", "zstd"};
  return kNames[static_cast<int>(compression)];
}

Compression compression_named(std::string_view name) {
  for (const Compression known :
       {Compression::kNone, Compression::kBz2, Compression::kLz4, Compression::kZstd}) {
    if (name.empty() || name == name_of(known)) return known;
  }
  return Compression::kAuto;
}

void compress(Compression compression, std::string_view bytes, std::string& packed) {
  if (compression == Compression::kBz2) compress_bz2(bytes, packed);
  if (compression == Compression::kLz4) compress_lz4(bytes, packed);
  if (compression == Compression::kZstd) compress_zstd(bytes, packed);
}

std::unique_ptr<Unpacker> Unpacker::create(Compression compression) {
  if (compression == Compression::kBz2) return std::make_unique<Bz2Unpacker>();
  if (compression == Compression::kLz4) return std::make_unique<Lz4Unpacker>();
  return std::make_unique<ZstdUnpacker>();
}

std::size_t Unpacker::measure(std::string_view packed, std::size_t max_bytes) const {
  const std::unique_ptr<Unpacker> counter = create(compression_);
  std::string piece(kMostPerStep, '\0');
  std::size_t size = 0;
  for (bool has_moved = true; has_moved && size <= max_bytes;) {
    const std::size_t left = packed.size();
    const std::size_t made = counter->step(packed, piece.data(), piece.size());
    has_moved = made > 0 || packed.size() < left;
    size += made;
  }
  return size;
}

Unpacker::Outcome Unpacker::unpack(std::string_view packed, std::size_t max_bytes,
                                   std::string& bytes) {
  const std::size_t first_guess = 16 * packed.size() + 256;
  bool is_measured = false;
  bytes.clear();
  for (std::string_view rest = packed;;) {
    const std::size_t filled = bytes.size();
    if (filled > kUnmeasuredBytes && !std::exchange(is_measured, true)) {
      const std::size_t size = measure(packed, max_bytes);
      if (size > max_bytes) return Outcome::kTooLarge;
      bytes.reserve(size + kMostPerStep);
    }
    const std::size_t left = rest.size();
    const std::size_t room =
        std::min({std::max(first_guess, filled), kMostPerStep, max_bytes + 1 - filled});
    bytes.resize(filled + room);
    try {
      bytes.resize(filled + step(rest, bytes.data() + filled, room));
    } catch (const Damage&) {
      bytes.resize(filled);
      throw;
    }
    if (bytes.size() > max_bytes) return Outcome::kTooLarge;
    const bool has_moved = bytes.size() > filled || rest.size() < left;
    if (is_frame_whole_ && (rest.empty() || !has_moved)) return Outcome::kWhole;
    if (!has_moved) return Outcome::kCut;
  }
}

}  // namespace navmend::io::bag
