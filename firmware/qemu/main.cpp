// The firmware on QEMU: the receiver's bytes come in on the one UART, and the host's stream leaves
// on it. There are no sensors, so IMU readings can only come as sentences.

#include "app/loop.hpp"
#include "qemu/machine.hpp"

namespace navmend::firmware {
namespace {

/// Hands over a byte at a time, so that main() can tell a kEndOfRun in a binary frame from the end.
class ReceiverLine final : public Uart {
 public:
  std::size_t read(char* bytes, std::size_t /*size*/) override {
    if (!waiting) return 0;
    *bytes = *waiting;
    waiting.reset();
    return 1;
  }
  void write(std::string_view /*bytes*/) override {}
  [[nodiscard]] std::size_t room() const override { return 0; }
  void set_baud(std::uint32_t /*baud*/) override {}

  std::optional<char> waiting;
};

class HostLine final : public Uart {
 public:
  std::size_t read(char* /*bytes*/, std::size_t /*size*/) override { return 0; }
  void write(std::string_view bytes) override { machine::write_uart(bytes); }
  [[nodiscard]] std::size_t room() const override { return 1; }
  void set_baud(std::uint32_t /*baud*/) override {}
};

class EmptyBus final : public I2c {
 public:
  bool write(std::uint8_t, std::uint8_t, std::uint8_t) override { return false; }
  bool read(std::uint8_t, std::uint8_t, std::uint8_t*, std::size_t) override { return false; }
  void clear() override {}
};

/// Runs only while the line is silent, from a quarter of a second on. The emulated UART can be
/// slower than a receiver's, and by a true clock a log's epochs would then be late.
class SilenceClock {
 public:
  std::uint32_t tick(bool has_byte) {
    constexpr std::uint32_t kGraceUs = 250'000;
    if (has_byte) {
      is_silent_ = false;
      silent_us_ = 0;
      return time_us_;
    }
    const std::uint32_t now_us = machine::timer_us();
    if (is_silent_) (silent_us_ < kGraceUs ? silent_us_ : time_us_) += now_us - last_us_;
    is_silent_ = true;
    last_us_ = now_us;
    return time_us_;
  }

 private:
  bool is_silent_ = false;
  std::uint32_t last_us_ = 0;
  std::uint32_t silent_us_ = 0;
  std::uint32_t time_us_ = 0;
};

ReceiverLine receiver;
HostLine host;
EmptyBus bus;
Loop loop({receiver, host, bus}, {});

/// A kEndOfRun inside a binary frame is data, unless the frame is given up on right after it.
void run() {
  bool may_have_ended = false;
  SilenceClock clock;
  while (!may_have_ended || loop.relay().is_in_frame()) {
    receiver.waiting = machine::read_uart();
    if (receiver.waiting) {
      may_have_ended = *receiver.waiting == machine::kEndOfRun;
      if (may_have_ended && !loop.relay().is_in_frame()) break;
    }
    if (loop.step(clock.tick(receiver.waiting.has_value())) && !loop.relay().is_in_frame()) {
      may_have_ended = false;
    }
  }
  loop.finish();
}

}  // namespace
}  // namespace navmend::firmware

int main() {
  navmend::firmware::machine::mark_stack();
  navmend::firmware::run();
  navmend::firmware::machine::power_off();
}
