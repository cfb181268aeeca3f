#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace navmend::nmea {

/// Finds the sentences, and the binary UBX and RTCM 3 frames, in a receiver's bytes.
///
/// Sentences are looked for inside binary frames too, so noise that resembles the start of a frame
/// costs no fix.
class Framer {
 public:
  /// The standard allows 82 characters, and real receivers send up to 200.
  static constexpr std::size_t kMaxSentence = 320;

  enum class Event : std::uint8_t {
    kNone,
    kSentence,  ///< sentence() is ready: its checksum is right, or it has none and its line ended.
    kDamaged,   ///< A sentence had a wrong checksum, was cut or was too long.
    kBinary,    ///< The byte belongs to a binary frame, which a relay passes on as it comes.
  };

  Event push(char byte) noexcept;

  /// Takes bytes off the front, up to and including the first whose event is not kNone.
  Event push(std::string_view& bytes) noexcept;

  /// From '$' or '!' to the checksum, without the line's end. Lasts until the next push().
  [[nodiscard]] std::string_view sentence() const noexcept { return {text_.data(), size_}; }

  /// Whether a binary frame is under way, so that a relay must not write into it.
  [[nodiscard]] bool in_binary() const noexcept { return frame_ != Frame::kNone; }

 private:
  enum class Text : std::uint8_t { kNone, kBody, kFirstDigit, kSecondDigit };
  enum class Frame : std::uint8_t { kNone, kUbx, kRtcm };

  Event push_text(char byte) noexcept;
  bool push_binary(std::uint8_t byte) noexcept;

  std::array<char, kMaxSentence> text_{};
  std::size_t size_ = 0;
  Text state_ = Text::kNone;
  std::uint8_t checksum_ = 0;
  Frame frame_ = Frame::kNone;
  std::uint32_t frame_bytes_ = 0;  ///< So far.
  std::uint32_t payload_bytes_ = 0;
};

}  // namespace navmend::nmea
