#pragma once

#include <string>
#include <string_view>

#include "navmend/core/time.hpp"
#include "navmend/port/detail/serial_port.hpp"

namespace navmend::jobs {

/// Hands out a source's bytes line by line, and can look at the lines to come. A log that is piped
/// through has no times of arrival, so only those lines can tell a stray stamp from an outage.
class ReadAhead {
 public:
  explicit ReadAhead(port::SerialPort& port) : port_(port) {}

  void add(std::string_view bytes) { bytes_ += bytes; }

  /// Up to and including a line end, or all that is left. Empty if that is nothing.
  const std::string& take_line();

  /// Whether the next fixes, or IMU readings, go on from `last` as if `stamp` had not come.
  bool resumes(Time last, Time stamp, bool is_imu);

 private:
  bool read_more();

  port::SerialPort& port_;
  std::string bytes_;
  std::size_t taken_ = 0;
  std::string line_;
};

}  // namespace navmend::jobs
