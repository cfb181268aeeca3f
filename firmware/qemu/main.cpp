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

ReceiverLine receiver;
HostLine host;
EmptyBus bus;
Loop loop({receiver, host, bus}, {});

/// A kEndOfRun inside a binary frame is data, unless the frame is given up on right after it.
void run() {
  bool may_have_ended = false;
  std::uint32_t timer_us = machine::timer_us();
  while (!may_have_ended || loop.relay().is_in_frame()) {
    receiver.waiting = machine::read_uart();
    if (receiver.waiting) {
      may_have_ended = *receiver.waiting == machine::kEndOfRun;
      if (may_have_ended && !loop.relay().is_in_frame()) break;
    }
    // Each access to a device is slow to emulate, and plain text can do with its line's time.
    if (!receiver.waiting || *receiver.waiting <= '$') timer_us = machine::timer_us();
    if (loop.step(timer_us) && !loop.relay().is_in_frame()) may_have_ended = false;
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
