#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "navmend/core/time.hpp"

namespace navmend::relay {

/// The rates that receivers use, the commonest first.
inline constexpr std::array<std::uint32_t, 9> kBaudRates = {9600,   38400,  115200, 4800,  57600,
                                                            230400, 460800, 19200,  921600};

/// Finds a receiver's baud rate by listening, and finds it again when it changes.
///
/// At a wrong rate, bytes arrive and no checksum holds. Silence says nothing about the rate, so it
/// starts no search; it ends one, since noise may have started that.
class BaudFinder {
 public:
  explicit BaudFinder(std::uint32_t first_guess = kBaudRates[0]) noexcept
      : baud_(first_guess), trusted_baud_(first_guess) {}

  /// Takes how many bytes have just arrived, which may be none, and whether they completed a
  /// message with a right checksum. Returns whether the port must now be set to baud().
  [[nodiscard]] bool hear(std::size_t bytes, bool made_sense, Time now) noexcept;

  [[nodiscard]] std::uint32_t baud() const noexcept { return baud_; }

  /// Whether baud() is a mere trial, at which nothing should be sent.
  [[nodiscard]] bool is_searching() const noexcept { return is_searching_; }

 private:
  bool change_to(std::uint32_t baud) noexcept;

  std::uint32_t baud_;
  std::uint32_t trusted_baud_;  ///< The last that gave valid data, or the first tried.
  bool is_proven_ = false;      ///< Valid data has come at baud_.
  bool is_searching_ = false;
  std::size_t next_trial_ = 0;
  std::size_t garbage_bytes_ = 0;
  Time garbage_since_;
  Time last_byte_;
};

}  // namespace navmend::relay
