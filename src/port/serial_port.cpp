#include "navmend/port/detail/serial_port.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <termios.h>

#include <cerrno>
#include <map>

#include "navmend/base/error.hpp"

namespace navmend::port {
namespace {

constexpr std::size_t kSerialReadSize = 16'384;

const std::map<std::uint32_t, speed_t>& serial_speeds() {
  static const std::map<std::uint32_t, speed_t> speeds = {
      {1200, B1200},       {2400, B2400},       {4800, B4800},      {9600, B9600},
      {19200, B19200},     {38400, B38400},     {57600, B57600},    {115200, B115200},
      {230400, B230400},   {460800, B460800},   {921600, B921600},  {1000000, B1000000},
      {1500000, B1500000}, {2000000, B2000000}, {3000000, B3000000}};
  return speeds;
}

std::string hint_for_port(int error) {
  switch (error) {
    case ENOENT:
      return "plug the receiver in; ls /dev/serial/by-id/ lists the USB ports";
    case EACCES:
      return "serial ports usually need the group dialout: sudo usermod -aG dialout $USER";
    case EBUSY:
    case EWOULDBLOCK:
      return "stop the program that reads it, such as gpsd, and let that read --pty instead";
    default:
      return {};
  }
}

}  // namespace

bool is_baud_rate(std::uint32_t baud) { return serial_speeds().count(baud) != 0; }

SerialPort::SerialPort(std::filesystem::path path)
    : path_(std::move(path)), buffer_(kSerialReadSize, '\0') {
  open();
}

void SerialPort::open() {
  std::error_code unknown;
  const bool is_device = std::filesystem::is_character_file(path_, unknown);
  // Without O_NONBLOCK, opening a port waits for a modem's carrier.
  const int flags = (is_device ? O_RDWR : O_RDONLY) | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
  const int number = path_ == "-" ? ::dup(STDIN_FILENO) : ::open(path_.c_str(), flags);
  if (const int error = errno; number < 0) {
    throw InputError(path_, system_message(), hint_for_port(error));
  }
  Descriptor file(number);
  const bool is_port = path_ != "-" && ::isatty(number) != 0;
  if (is_serial_ && !is_port) throw InputError(path_, "is no longer a serial port");
  // Two readers of one port would each get half of its bytes.
  if (is_port && ::flock(number, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(path_, "another program has locked this port", hint_for_port(EWOULDBLOCK));
  }
  file_ = std::move(file);
  is_serial_ = is_port;
  if (is_serial_) make_raw();
}

void SerialPort::make_raw() {
  termios settings{};
  ::tcgetattr(file_.number(), &settings);
  ::cfmakeraw(&settings);
  settings.c_cflag = (settings.c_cflag | CLOCAL | CREAD) & ~(CSTOPB | CRTSCTS);
  settings.c_iflag &= ~(IXOFF | IGNPAR);  // Framing errors tell of a wrong rate, so keep them.
  settings.c_cc[VMIN] = 1;                // With 0, "nothing yet" would read as a hang-up.
  settings.c_cc[VTIME] = 0;
  ::tcsetattr(file_.number(), TCSANOW, &settings);
  if (baud_ && set_baud(*baud_)) return;
  for (const auto& [baud, speed] : serial_speeds()) {
    if (speed == ::cfgetospeed(&settings)) baud_ = baud;
  }
}

bool SerialPort::set_baud(std::uint32_t baud) {
  const speed_t speed = serial_speeds().at(baud);
  termios settings{};
  // tcsetattr() succeeds if any one setting took, so look at what did.
  const bool took =
      ::tcgetattr(file_.number(), &settings) == 0 && ::cfsetspeed(&settings, speed) == 0 &&
      ::tcsetattr(file_.number(), TCSANOW, &settings) == 0 &&
      ::tcgetattr(file_.number(), &settings) == 0 && ::cfgetospeed(&settings) == speed;
  if (took) baud_ = baud;
  return took;
}

std::string_view SerialPort::read() {
  pollfd ready = {file_.number(), POLLIN, 0};
  if (::poll(&ready, 1, 0) <= 0) return {};  // Standard input would block.
  const ssize_t count = ::read(file_.number(), buffer_.data(), buffer_.size());
  if (count > 0) return {buffer_.data(), static_cast<std::size_t>(count)};
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) return {};
  if (count < 0 && !is_serial_) throw InputError(path_, system_message());
  file_ = Descriptor();  // At once, or a USB port comes back under another name.
  return {};
}

std::size_t SerialPort::write(std::string_view bytes) {
  const ssize_t count = ::write(file_.number(), bytes.data(), bytes.size());
  return count > 0 ? static_cast<std::size_t>(count) : 0;
}

bool SerialPort::reopen() {
  try {
    open();
    return true;
  } catch (const InputError&) {
    return false;  // Not there yet, or udev has yet to set its permissions.
  }
}

}  // namespace navmend::port
