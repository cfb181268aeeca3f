#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "navmend/port/detail/descriptor.hpp"

namespace navmend::port {

/// Where a receiver's bytes come from: a serial port, which may be unplugged and come back, or else
/// a pipe or file, which is only read and has an end. "-" is standard input.
class SerialPort {
 public:
  /// Sets a port to raw 8N1 with no flow control, and keeps its rate. Throws InputError.
  explicit SerialPort(std::filesystem::path path);

  [[nodiscard]] bool is_serial() const { return is_serial_; }
  [[nodiscard]] bool is_open() const { return file_.is_open(); }

  /// For poll(). Negative while it is not open.
  [[nodiscard]] int descriptor() const { return file_.number(); }

  /// What has arrived, if anything, until the next call. Never waits. It closes at a
  /// file's end and when a port is unplugged. Throws InputError if a file cannot be read.
  std::string_view read();

  /// Returns how many bytes an open serial port took. Never waits.
  std::size_t write(std::string_view bytes);

  /// Tries to open an unplugged port again, at the rate that it had.
  bool reopen();

  /// Empty if the port is at a rate that is_baud_rate() does not know.
  [[nodiscard]] std::optional<std::uint32_t> baud() const { return baud_; }

  /// Requires is_baud_rate(baud). Returns false, and keeps the old rate, if the port refuses it.
  bool set_baud(std::uint32_t baud);

 private:
  void open();
  void make_raw();

  std::filesystem::path path_;
  Descriptor file_;
  bool is_serial_ = false;
  std::optional<std::uint32_t> baud_;
  std::string buffer_;
};

/// Whether this is one of the standard rates from 1200 to 3,000,000.
bool is_baud_rate(std::uint32_t baud);

}  // namespace navmend::port
