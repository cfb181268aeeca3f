#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "navmend/core/time.hpp"
#include "navmend/nmea/detail/framer.hpp"

namespace navmend::relay {

struct Counts {
  std::size_t sentences = 0;
  std::size_t frames = 0;
  std::size_t damaged = 0;  ///< Sentences that were cut, or had a wrong checksum.
};

/// Splits a receiver's bytes into whole sentences and binary data, and leaves out the noise.
///
/// Binary data is handed on as it comes, since a frame can be larger than a chip has room for.
class Splitter {
 public:
  class Listener {
   public:
    /// A good sentence, and its line end as it was sent.
    virtual void take_sentence(std::string_view text, std::string_view line_end) noexcept = 0;
    virtual void take_binary(std::string_view bytes) noexcept = 0;

    /// All of a frame has been handed on, and the next has not begun.
    virtual void end_frame() noexcept = 0;

   protected:
    ~Listener() = default;
  };

  /// With `keeps_unknown`, what is neither a sentence nor UBX or RTCM 3 counts as binary data.
  Splitter(Listener& listener, bool keeps_unknown) noexcept
      : listener_(listener), keeps_unknown_(keeps_unknown) {}

  /// Returns whether the bytes completed a frame, or a sentence with a checksum.
  bool push(std::string_view bytes, Time now) noexcept;

  /// Says that no more bytes have come, which may end a line or a cut frame.
  void wait_until(Time now) noexcept;

  /// Hands on all that is waiting for more bytes.
  void finish() noexcept;

  /// Whether other bytes that went out now would land inside binary data.
  [[nodiscard]] bool is_in_frame() const noexcept {
    return framer_.in_binary() || size_ > 0 || is_in_unknown_;
  }

  [[nodiscard]] const Counts& counts() const noexcept { return counts_; }

 private:
  void take(nmea::Framer::Event event, char byte, bool was_in_frame) noexcept;
  void start_line_end(char byte, bool was_in_frame) noexcept;
  bool extend_line_end(char byte) noexcept;
  void give_sentence() noexcept;
  void push_frame_byte(char byte, bool was_in_frame) noexcept;
  void keep(char byte) noexcept;
  void give_binary() noexcept;
  void end_pause() noexcept;

  Listener& listener_;
  bool keeps_unknown_;
  nmea::Framer framer_;
  Counts counts_;
  bool made_sense_ = false;
  Time now_;  ///< Of the last byte.
  Time frame_start_;

  bool has_sentence_ = false;  ///< The framer's, which waits for its line end.
  std::array<char, 3> line_end_{};
  std::size_t line_end_size_ = 0;

  std::optional<char> sync_;  ///< The first byte of what may be a frame.
  std::array<char, nmea::Framer::kMaxSentence> binary_{};
  std::size_t size_ = 0;
  bool may_be_text_ = false;   ///< binary_ may yet prove to be the start of a sentence.
  bool ends_as_text_ = false;  ///< It holds the end of a frame.
  bool is_in_unknown_ = false;

  /// The framer loses track if a frame holds a sentence, or is cut and runs into the next one. So
  /// whatever follows a frame is kept, up to the next sentence or pause.
  bool frame_may_go_on_ = false;
};

}  // namespace navmend::relay
