#include <gtest/gtest.h>
#include <poll.h>

#include <numeric>

#include "navmend/base/error.hpp"
#include "navmend/port/detail/pty.hpp"
#include "navmend/port/detail/serial_port.hpp"
#include "support/scratch.hpp"

namespace navmend::port {
namespace {

/// A pty stands in for the receiver, and a port opens it.
class Serial : public testing::Test {
 protected:
  template <class End>
  static std::string take(End& end, std::size_t size) {
    std::string bytes;
    for (int wait = 0; bytes.size() < size && wait < 1000; ++wait) {
      pollfd file = {end.descriptor(), POLLIN, 0};
      ::poll(&file, 1, 10);
      bytes += end.read();
    }
    return bytes;
  }

  test::Scratch scratch;
  std::filesystem::path link = scratch / "port";
};

TEST_F(Serial, EveryByteValueCrossesBothWaysWithNoEcho) {
  Pty pty(link);
  SerialPort port(link);
  ASSERT_TRUE(port.is_serial());
  std::string all(256, '\0');
  std::iota(all.begin(), all.end(), '\0');
  pty.write(all);
  EXPECT_EQ(take(port, all.size()), all);
  const std::string reversed(all.rbegin(), all.rend());
  EXPECT_EQ(port.write(reversed), all.size());
  EXPECT_EQ(take(pty, all.size()), reversed);
}

TEST_F(Serial, ALateReaderGetsNothingStale) {
  Pty pty(link);
  pty.write("before any reader");
  {
    const SerialPort first(link);
    pty.write("left unread");
  }
  pty.write("between readers");
  SerialPort second(link);
  pty.write("fresh");
  EXPECT_EQ(take(second, 5), "fresh");
}

TEST_F(Serial, AStalledReaderLosesTheOldBytesAndBlocksNothing) {
  Pty pty(link);
  SerialPort port(link);
  pty.write(std::string(1'000'000, 'x'));
  EXPECT_EQ(pty.overruns(), 1U);
  pty.write("fresh");
  EXPECT_EQ(take(port, 5), "fresh");
}

TEST_F(Serial, AnUnpluggedPortComesBackAtItsRate) {
  std::optional<Pty> pty(link);
  SerialPort port(link);
  ASSERT_TRUE(port.set_baud(115200));
  pty.reset();
  EXPECT_EQ(port.read(), "");
  EXPECT_FALSE(port.is_open());
  EXPECT_FALSE(port.reopen());

  pty.emplace(link);
  ASSERT_TRUE(port.reopen());
  pty->write("again");
  EXPECT_EQ(take(port, 5), "again");
  EXPECT_EQ(port.baud(), 115200U);
}

TEST_F(Serial, APortHasOneReader) {
  const Pty pty(link);
  const SerialPort port(link);
  EXPECT_THROW(SerialPort{link}, InputError);
}

TEST_F(Serial, APtyReplacesAStaleLinkButNeverAFile) {
  std::filesystem::create_symlink("/dev/pts/99999", link);
  EXPECT_NO_THROW(Pty{link});
  EXPECT_FALSE(std::filesystem::is_symlink(link));
  scratch.write("port", "a log");
  EXPECT_THROW(Pty{link}, OutputError);
  EXPECT_EQ(scratch.read("port"), "a log");
}

TEST_F(Serial, AFileIsReadToItsEnd) {
  SerialPort file(scratch.write("log", "a log"));
  EXPECT_FALSE(file.is_serial());
  EXPECT_EQ(file.read(), "a log");
  EXPECT_EQ(file.read(), "");
  EXPECT_FALSE(file.is_open());
}

}  // namespace
}  // namespace navmend::port
