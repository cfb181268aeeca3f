#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include "navmend/base/detail/affixes.hpp"

namespace navmend {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bags and ROS messages are little-endian");

/// Bytes that break their format. Whoever catches this knows the place, and whether to go on.
class Damage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Takes numbers and byte strings off the front of a buffer. Throws Damage past its end.
class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(std::uint64_t size) {
    if (size > rest_.size()) throw Damage("a record is longer than the bytes that hold it");
    const std::string_view taken(rest_.data(), size);
    rest_.remove_prefix(size);
    return taken;
  }

  template <class Number>
  Number take() {
    Number number;
    std::memcpy(&number, take(sizeof number).data(), sizeof number);
    return number;
  }

  /// Bytes that follow their length.
  template <class Length = std::uint32_t>
  std::string_view take_sized() {
    return take(take<Length>());
  }

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool empty() const { return rest_.empty(); }

 private:
  std::string_view rest_;
};

template <class Number>
std::string_view bytes_of(const Number& number) {
  static_assert(std::is_trivially_copyable_v<Number>);
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

/// Appends numbers, each as wide as its type.
template <class... Numbers>
void put(std::string& out, Numbers... numbers) {
  char packed[(sizeof numbers + ...)];
  char* end = packed;
  ((std::memcpy(end, &numbers, sizeof numbers), end += sizeof numbers), ...);
  out.append(packed, sizeof packed);
}

/// Appends bytes after their length.
template <class Length = std::uint32_t>
void put_sized(std::string& out, std::string_view bytes) {
  put(out, static_cast<Length>(bytes.size()));
  out += bytes;
}

}  // namespace navmend
