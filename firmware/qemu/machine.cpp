#include "qemu/machine.hpp"

#include <algorithm>
#include <array>
#include <charconv>

// From picolibc's linker script.
extern "C" char __heap_start[], __heap_end[], __stack[];

namespace navmend::firmware::machine {
namespace {

constexpr std::uintptr_t kUartData = 0x10000000;  // A 16550.
constexpr std::uintptr_t kUartStatus = 0x10000005;
constexpr std::uint8_t kHasByte = 0x01;
constexpr std::uint8_t kCanSend = 0x20;

constexpr std::uintptr_t kClockLowNs = 0x101000;  // A Goldfish clock. This read latches the rest.
constexpr std::uintptr_t kClockHighNs = 0x101004;

constexpr std::uintptr_t kFinisher = 0x100000;
constexpr std::uint32_t kPass = 0x5555;
constexpr std::uint32_t kFail = 0x13333;

constexpr char kUnused = 0x5A;

template <class Word>
volatile Word& device(std::uintptr_t address) noexcept {
  return *reinterpret_cast<volatile Word*>(address);
}

}  // namespace

// The FIFO stays off: turning it on would discard a byte that has already arrived.
std::optional<char> read_uart() noexcept {
  if ((device<std::uint8_t>(kUartStatus) & kHasByte) == 0) return std::nullopt;
  return static_cast<char>(device<std::uint8_t>(kUartData));
}

void write_uart(std::string_view bytes) noexcept {
  for (const char byte : bytes) {
    while ((device<std::uint8_t>(kUartStatus) & kCanSend) == 0) continue;
    device<std::uint8_t>(kUartData) = byte;
  }
}

void report(std::string_view name, std::uint32_t value) noexcept {
  std::array<char, 12> text = {' '};
  char* end = std::to_chars(&text[1], &text.back(), value).ptr;
  *end++ = '\n';
  write_uart(name);
  write_uart({text.data(), static_cast<std::size_t>(end - text.data())});
}

// Under -icount the core's own timer counts instructions, and would make estimates late.
std::uint32_t timer_us() noexcept {
  const std::uint64_t low = device<std::uint32_t>(kClockLowNs);
  const std::uint64_t high = device<std::uint32_t>(kClockHighNs);
  return static_cast<std::uint32_t>((high << 32 | low) / 1000);
}

std::uint32_t instructions() noexcept {
  std::uint32_t count = 0;
  // "csrr minstret", spelt out since the assembler counts it as an extension of rv32imc.
  asm volatile(".insn i 0x73, 2, %0, x0, 0xB02 - 0x1000" : "=r"(count) : : "memory");
  return count;
}

void mark_stack() noexcept {
  char* in_use = nullptr;
  asm volatile("mv %0, sp" : "=r"(in_use));
  for (volatile char* byte = __heap_start; byte < in_use; ++byte) *byte = kUnused;
}

std::uint32_t stack_bytes() noexcept {
  return __stack - std::find_if(__heap_start, __stack, [](char byte) { return byte != kUnused; });
}

void power_off() noexcept {
  // The UART's last byte may still be on its way out.
  constexpr std::uint8_t kAllSent = 0x40;
  while ((device<std::uint8_t>(kUartStatus) & kAllSent) == 0) continue;
  device<std::uint32_t>(kFinisher) = __stack - stack_bytes() > __heap_end ? kPass : kFail;
  while (true) asm volatile("wfi");
}

}  // namespace navmend::firmware::machine
