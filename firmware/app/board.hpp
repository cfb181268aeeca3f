#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace navmend::firmware {

/// A serial line with 8 data bits, no parity and one stop bit.
class Uart {
 public:
  /// Takes up to `size` of the bytes that have arrived, and returns how many. Never waits.
  virtual std::size_t read(char* bytes, std::size_t size) = 0;

  /// Sends all of `bytes`. It may wait if they are more than room().
  virtual void write(std::string_view bytes) = 0;
  [[nodiscard]] virtual std::size_t room() const = 0;

  virtual void set_baud(std::uint32_t baud) = 0;

 protected:
  ~Uart() = default;
};

/// The controller of an I2C bus, whose devices have 8-bit registers. A transfer fails if it is not
/// acknowledged, or is not over within a few milliseconds.
class I2c {
 public:
  [[nodiscard]] virtual bool write(std::uint8_t address, std::uint8_t reg, std::uint8_t value) = 0;

  /// Reads `size` registers from `first` on, in one transfer.
  [[nodiscard]] virtual bool read(std::uint8_t address, std::uint8_t first, std::uint8_t* values,
                                  std::size_t size) = 0;

  /// Clocks the bus until a device that was cut off in mid-byte lets go of the data line.
  virtual void clear() = 0;

 protected:
  ~I2c() = default;
};

/// All that the loop needs of the hardware.
struct Board {
  Uart& receiver;
  Uart& host;
  I2c& bus;
};

}  // namespace navmend::firmware
