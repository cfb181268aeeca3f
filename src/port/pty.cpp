#include "navmend/port/detail/pty.hpp"

#include <fcntl.h>
#include <poll.h>
#include <termios.h>

#include <array>
#include <cstdlib>

#include "navmend/base/error.hpp"

namespace navmend::port {
namespace {

constexpr int kPtyPatienceMs = 100;  // For a reader that is merely busy.
constexpr int kPtyFlags = O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC;

short poll_one(const Descriptor& file, short events, int timeout_ms) {
  pollfd entry = {file.number(), events, 0};
  ::poll(&entry, 1, timeout_ms);
  return entry.revents;
}

}  // namespace

Pty::Pty(std::filesystem::path link) : link_(std::move(link)), master_(::posix_openpt(kPtyFlags)) {
  std::array<char, 64> name{};
  if (!master_.is_open() || ::grantpt(master_.number()) != 0 || ::unlockpt(master_.number()) != 0 ||
      ::ptsname_r(master_.number(), name.data(), name.size()) != 0) {
    throw OutputError(link_, "cannot make a pseudo-terminal: " + system_message());
  }
  device_ = name.data();
  reset_device();
  make_link();
}

Pty::~Pty() {
  std::error_code ignored;
  if (std::filesystem::read_symlink(link_, ignored) == device_) {
    std::filesystem::remove(link_, ignored);
  }
}

void Pty::make_link() const {
  std::error_code error;
  if (std::filesystem::read_symlink(link_, error).parent_path() == device_.parent_path()) {
    std::filesystem::remove(link_, error);
  }
  std::filesystem::create_symlink(device_, link_, error);
  if (error) {
    throw OutputError(link_, error.message(),
                      "--pty takes a new name in a folder that you can write to");
  }
}

Descriptor Pty::open_device() const { return Descriptor(::open(device_.c_str(), kPtyFlags)); }

// A terminal's defaults would echo the stream to the receiver, and rewrite its line ends. The
// device's closing here is also what makes the master report a hang-up until a reader comes.
void Pty::reset_device() const {
  const Descriptor device = open_device();
  termios settings{};
  ::tcgetattr(device.number(), &settings);
  ::cfmakeraw(&settings);
  ::tcsetattr(device.number(), TCSANOW, &settings);
  ::tcflush(device.number(), TCIFLUSH);
}

void Pty::look_for_reader() {
  const bool had_reader = has_reader_;
  has_reader_ = (poll_one(master_, 0, 0) & POLLHUP) == 0;
  if (had_reader && !has_reader_) reset_device();
}

void Pty::write(std::string_view bytes) {
  for (look_for_reader(); has_reader_ && !bytes.empty(); look_for_reader()) {
    if (const ssize_t count = ::write(master_.number(), bytes.data(), bytes.size()); count > 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (poll_one(master_, POLLOUT, kPtyPatienceMs) == 0) {
      ::tcflush(open_device().number(), TCIFLUSH);
      ++overruns_;
      return;
    }
  }
}

std::string Pty::read() {
  look_for_reader();
  std::array<char, 4096> bytes{};
  const ssize_t count = ::read(master_.number(), bytes.data(), bytes.size());
  return {bytes.data(), count > 0 ? static_cast<std::size_t>(count) : 0};
}

void Pty::drain() {
  look_for_reader();
  if (!has_reader_) return;
  constexpr int kMaxWaits = 10;
  const Descriptor device = open_device();
  for (int wait = 0; wait < kMaxWaits && (poll_one(device, POLLIN, 0) & POLLIN) != 0; ++wait) {
    ::poll(nullptr, 0, kPtyPatienceMs / 2);
  }
}

}  // namespace navmend::port
