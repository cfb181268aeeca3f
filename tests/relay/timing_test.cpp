#include <gtest/gtest.h>

#include "navmend/relay/detail/baud_finder.hpp"
#include "navmend/relay/detail/receiver_clock.hpp"

namespace navmend::relay {
namespace {

using namespace std::chrono_literals;

/// Lets the finder hear a receiver that sends a burst a second. Returns the bursts that it lost.
int listen(BaudFinder& finder, Time& now, std::uint32_t baud, int bursts) {
  int lost = 0;
  for (int tick = 0; tick < 100 * bursts; ++tick, now += 10ms) {
    const bool fits = finder.baud() == baud;
    lost += tick % 100 == 0 && !fits ? 1 : 0;
    const bool sends = tick % 100 < 10;
    (void)finder.hear(sends ? 40 : 0, sends && fits, now);
  }
  return lost;
}

TEST(BaudFinder, FindsEveryRateFromEveryOther) {
  for (const std::uint32_t from : kBaudRates) {
    for (const std::uint32_t to : kBaudRates) {
      BaudFinder finder(from);
      Time now;
      EXPECT_EQ(listen(finder, now, from, 3), 0);
      EXPECT_LE(listen(finder, now, to, 30), 20) << from << " to " << to;
      EXPECT_EQ(finder.baud(), to);
      EXPECT_FALSE(finder.is_searching());
    }
  }
}

TEST(BaudFinder, KeepsItsRateThroughSilenceAndABurstOfNoise) {
  BaudFinder finder(38400);
  Time now;
  listen(finder, now, 38400, 2);
  for (int i = 0; i < 600; ++i) EXPECT_FALSE(finder.hear(i == 100 ? 500 : 0, false, now += 100ms));
}

TEST(BaudFinder, ReturnsToTheProvenRateWhenLongNoiseEnds) {
  BaudFinder finder(38400);
  Time now;
  listen(finder, now, 38400, 2);
  listen(finder, now, 300, 10);
  ASSERT_TRUE(finder.is_searching());
  EXPECT_TRUE(finder.hear(0, false, now + 6s));
  EXPECT_EQ(finder.baud(), 38400U);
  EXPECT_FALSE(finder.is_searching());
}

TEST(ReceiverClock, GoesByThePromptestEpochAndWaitsForTheLatest) {
  ReceiverClock clock;
  clock.observe(Time(1000s), Time(5s + 80ms));
  clock.observe(Time(1001s), Time(6s + 30ms));
  clock.observe(Time(1002s), Time(7s + 330ms));
  EXPECT_NEAR(to_seconds(clock.stamp_at(Time(8s + 30ms))), 1003, 0.0011);
  EXPECT_NEAR(to_seconds(clock.overdue_at(Time(8s + 330ms))), 1003, 0.0011);
}

TEST(ReceiverClock, FollowsADriftingCrystalForADay) {
  for (const double drift : {-100e-6, 100e-6}) {
    ReceiverClock clock;
    const auto local = [&](int second) { return time_from_seconds(second * (1 + drift)); };
    for (int second = 0; second < 86'400; ++second) clock.observe(Time(second * 1s), local(second));
    EXPECT_NEAR(to_seconds(clock.stamp_at(local(86'400))), 86'400, 0.002);
  }
}

TEST(ReceiverClock, StartsAfreshWhenStampsJumpBack) {
  ReceiverClock clock;
  clock.observe(Time(1000s), Time(1s));
  clock.observe(Time(50s), Time(2s));
  EXPECT_EQ(clock.overdue_at(Time(3s)), Time(51s));
}

TEST(ReceiverClock, IsPatientOnlyWhileALogIsReplayed) {
  ReceiverClock clock;
  clock.observe(Time(10s), Time(0ms));
  clock.observe(Time(11s), Time(1ms));
  EXPECT_EQ(clock.overdue_at(Time(2001ms)), Time(11s));
  clock.observe(Time(12s), Time(1001ms));
  EXPECT_EQ(clock.overdue_at(Time(1001ms)), Time(12s));
}

}  // namespace
}  // namespace navmend::relay
