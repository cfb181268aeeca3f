#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

/// The devices of QEMU's "virt" machine.
namespace navmend::firmware::machine {

inline constexpr char kEndOfRun = 0x04;

std::optional<char> read_uart() noexcept;
void write_uart(std::string_view bytes) noexcept;

/// Writes a line "NAME VALUE".
void report(std::string_view name, std::uint32_t value) noexcept;

/// Real time, which wraps.
std::uint32_t timer_us() noexcept;

/// How many instructions have run, modulo 2^32. It is exact with `-icount shift=0`.
std::uint32_t instructions() noexcept;

/// Fills the free RAM with a pattern. Call it first.
void mark_stack() noexcept;

/// The most stack that has been in use since mark_stack().
std::uint32_t stack_bytes() noexcept;

/// Ends QEMU with status 0, or 1 if the stack has outgrown its share of the RAM.
[[noreturn]] void power_off() noexcept;

}  // namespace navmend::firmware::machine
