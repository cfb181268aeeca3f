#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "navmend/io/output.hpp"

namespace navmend::io::bag {

inline constexpr std::string_view kZstdMagic = "\x28\xB5\x2F\xFD";

/// "none", "bz2", "lz4" or "zstd".
std::string_view name_of(Compression compression);

/// kAuto for a name that is none of those. An empty name is kNone.
Compression compression_named(std::string_view name);

/// Replaces `packed` by one frame. Requires kBz2, kLz4 or kZstd.
void compress(Compression compression, std::string_view bytes, std::string& packed);

/// Unpacks frames piece by piece.
class Unpacker {
 public:
  /// Requires kBz2, kLz4 or kZstd.
  static std::unique_ptr<Unpacker> create(Compression compression);

  virtual ~Unpacker() = default;

  /// Takes bytes off the front of `packed`, and returns how many of the `room` at `out` it filled.
  /// Throws Damage.
  virtual std::size_t step(std::string_view& packed, char* out, std::size_t room) = 0;

  enum class Outcome : std::uint8_t { kWhole, kCut, kTooLarge };

  /// Replaces `bytes` by all that `packed` holds. Takes memory only for bytes that really come, and
  /// little to find that they are more than `max_bytes`. Throws Damage, and leaves the bytes that
  /// came before it.
  Outcome unpack(std::string_view packed, std::size_t max_bytes, std::string& bytes);

 protected:
  explicit Unpacker(Compression compression) : compression_(compression) {}

  bool is_frame_whole_ = false;

 private:
  /// How many bytes `packed` holds, counted until they are more than `max_bytes`.
  [[nodiscard]] std::size_t measure(std::string_view packed, std::size_t max_bytes) const;

  Compression compression_;
};

}  // namespace navmend::io::bag
