#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "navmend/core/detail/numbers.hpp"

namespace navmend::nmea {

inline constexpr int kMaxDecimals = 9;
inline constexpr std::uint32_t kPowersOfTen[kMaxDecimals + 1] = {
    1, 10, 100, 1000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000, 1'000'000'000};

/// A number as a sentence has it, in parts that suit a 32-bit processor without floating point.
struct Decimal {
  std::uint32_t whole = 0;
  std::uint32_t fraction = 0;  ///< Its first nine digits at most.
  std::uint8_t decimals = 0;
  bool negative = false;

  /// The number times 10^decimals, without its sign.
  [[nodiscard]] double scaled(std::uint32_t whole_part) const noexcept {
    return static_cast<double>(std::int64_t{whole_part} * kPowersOfTen[decimals] + fraction);
  }
};

/// The fields of a sentence, from 0 for its name. Those past its end are empty.
class Fields {
 public:
  explicit Fields(std::string_view text) noexcept : text_(text.data()) {
    has_checksum_ = text.size() >= 3 && text[text.size() - 3] == '*';
    const std::size_t end = text.size() - (has_checksum_ ? 3 : 0);
    int count = 0;
    for (std::size_t at = 0; at < end && count < kMaxFields - 1; ++at) {
      starts_[count + 1] = static_cast<std::uint16_t>(at + 1);
      count += text[at] == ',' ? 1 : 0;
    }
    count_ = count + 1;
    starts_[count_] = static_cast<std::uint16_t>(end + 1);
  }

  [[nodiscard]] int count() const noexcept { return count_; }
  [[nodiscard]] bool has_checksum() const noexcept { return has_checksum_; }

  std::string_view operator[](int field) const noexcept {
    if (field >= count_) return {};
    return {text_ + starts_[field], starts_[field + 1] - starts_[field] - std::size_t{1}};
  }

  /// The first character in upper case, or ' '.
  [[nodiscard]] char letter(int field) const noexcept {
    return (*this)[field].empty() ? ' ' : static_cast<char>((*this)[field][0] & ~0x20);
  }

  [[nodiscard]] std::optional<Decimal> decimal(int field) const noexcept {
    const std::string_view text = (*this)[field];
    const char* at = text.data();
    const char* const end = at + text.size();
    const auto at_digit = [&] { return at != end && *at >= '0' && *at <= '9'; };
    Decimal number;
    while (at != end && *at == ' ') ++at;
    if (at != end && (*at == '-' || *at == '+')) number.negative = *at++ == '-';
    bool has_digits = at_digit();
    for (; at_digit() && number.whole < kPowersOfTen[8]; ++at) {
      number.whole = number.whole * 10 + (*at - '0');
    }
    if (at != end && *at == '.') {
      for (++at; at_digit(); ++at) {
        has_digits = true;
        if (number.decimals == kMaxDecimals) continue;
        number.fraction = number.fraction * 10 + (*at - '0');
        ++number.decimals;
      }
    }
    if (!has_digits || at != end) return std::nullopt;
    return number;
  }

  /// NaN if the field is no number.
  [[nodiscard]] double real(int field) const noexcept {
    const std::optional<Decimal> number = decimal(field);
    if (!number) return kNaN;
    const double size = number->scaled(number->whole) / kPowersOfTen[number->decimals];
    return number->negative ? -size : size;
  }

  [[nodiscard]] float single(int field) const noexcept { return static_cast<float>(real(field)); }

  /// -1 if the field is no whole number up to `most`.
  [[nodiscard]] int whole(int field, std::uint32_t most) const noexcept {
    const std::optional<Decimal> number = decimal(field);
    return number && !number->negative && number->whole <= most ? static_cast<int>(number->whole)
                                                                : -1;
  }

 private:
  static constexpr int kMaxFields = 18;  // More than any sentence that is read has.

  const char* text_;
  std::array<std::uint16_t, kMaxFields + 1> starts_{};
  int count_ = 0;
  bool has_checksum_ = false;
};

}  // namespace navmend::nmea
