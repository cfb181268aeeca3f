#include "navmend/relay/detail/splitter.hpp"

#include <utility>

namespace navmend::relay {
namespace {

using Event = nmea::Framer::Event;

// A receiver makes no pause within a message, and a USB adapter makes them of 16 ms.
constexpr Duration kPause = std::chrono::milliseconds(50);

// A frame that has stopped or lasted for so long was cut, or was noise.
constexpr Duration kLongestFramePause = std::chrono::milliseconds(500);
constexpr Duration kLongestFrame = std::chrono::seconds(3);

bool ends_line(char byte) noexcept { return byte == '\r' || byte == '\n'; }
bool is_printable(char byte) noexcept { return byte >= ' ' && byte <= '~'; }

}  // namespace

bool Splitter::push(std::string_view bytes, Time now) noexcept {
  if (bytes.empty()) return false;
  now_ = now;
  while (!bytes.empty()) {
    const bool was_in_frame = framer_.in_binary();
    if (has_sentence_ && extend_line_end(bytes.front())) {
      bytes.remove_prefix(1);
    } else if (was_in_frame || keeps_unknown_ || frame_may_go_on_) {
      take(framer_.push(bytes.front()), bytes.front(), was_in_frame);
      bytes.remove_prefix(1);
    } else {  // No byte is kept before the next event, so the framer may run ahead to it.
      const Event event = framer_.push(bytes);
      take(event, *(bytes.data() - 1), was_in_frame);
    }
  }
  if (!may_be_text_) give_binary();
  return std::exchange(made_sense_, false);
}

void Splitter::take(Event event, char byte, bool was_in_frame) noexcept {
  if (event == Event::kSentence) return start_line_end(byte, was_in_frame);

  // Noise can look like a frame's header, so text in a frame waits until it is known for what it
  // is.
  const bool starts_text = (byte == '$' || byte == '!') && framer_.sentence().size() == 1;
  if (starts_text) give_binary();
  may_be_text_ = starts_text || (may_be_text_ && is_printable(byte));

  if (event == Event::kBinary) return push_frame_byte(byte, was_in_frame);
  if (event == Event::kDamaged) ++counts_.damaged;
  const std::optional<char> false_sync = std::exchange(sync_, std::nullopt);
  if (keeps_unknown_ || frame_may_go_on_) {
    if (false_sync) listener_.take_binary({&*false_sync, 1});
    keep(byte);
    is_in_unknown_ = true;
  }
}

void Splitter::start_line_end(char byte, bool was_in_frame) noexcept {
  if (may_be_text_) size_ = 0;
  give_binary();
  may_be_text_ = is_in_unknown_ = false;
  frame_may_go_on_ = was_in_frame;
  has_sentence_ = true;
  ++counts_.sentences;
  if (ends_line(byte)) {
    extend_line_end(byte);
  } else {
    made_sense_ = true;
  }
}

bool Splitter::extend_line_end(char byte) noexcept {
  const bool belongs = ends_line(byte);
  if (belongs) line_end_[line_end_size_++] = byte;
  if (byte != '\r' || line_end_size_ == line_end_.size()) give_sentence();
  return belongs;
}

void Splitter::give_sentence() noexcept {
  has_sentence_ = false;
  listener_.take_sentence(framer_.sentence(), {line_end_.data(), std::exchange(line_end_size_, 0)});
}

void Splitter::push_frame_byte(char byte, bool was_in_frame) noexcept {
  // Both protocols' first bytes have the top bit set, and no second byte has.
  const bool is_first = !was_in_frame || (sync_ && (byte & 0x80) != 0);
  if (sync_ && (!is_first || keeps_unknown_ || frame_may_go_on_)) keep(*sync_);
  sync_.reset();
  if (is_first) {
    give_binary();
    sync_ = byte;
    frame_start_ = now_;
    return;
  }
  keep(byte);
  if (framer_.in_binary()) return;
  ++counts_.frames;
  made_sense_ = true;
  is_in_unknown_ = false;
  frame_may_go_on_ = true;
  ends_as_text_ = may_be_text_;
  if (ends_as_text_) return;
  give_binary();
  listener_.end_frame();
}

void Splitter::keep(char byte) noexcept {
  if (size_ == binary_.size()) {
    give_binary();
    may_be_text_ = false;
  }
  binary_[size_++] = byte;
}

void Splitter::give_binary() noexcept {
  ends_as_text_ = false;
  if (size_ > 0) listener_.take_binary({binary_.data(), std::exchange(size_, 0)});
}

void Splitter::wait_until(Time now) noexcept {
  if (!framer_.in_binary()) {
    const bool is_in_sentence = size_ > 0 && !ends_as_text_;
    if (now - now_ >= (is_in_sentence ? kLongestFramePause : kPause)) end_pause();
  } else if (now - now_ >= kLongestFramePause || now - frame_start_ >= kLongestFrame) {
    end_pause();
    framer_ = {};
    sync_.reset();
  }
}

void Splitter::end_pause() noexcept {
  if (has_sentence_) give_sentence();
  give_binary();
  frame_may_go_on_ = is_in_unknown_ = may_be_text_ = false;
}

void Splitter::finish() noexcept {
  end_pause();
  framer_ = {};
}

}  // namespace navmend::relay
