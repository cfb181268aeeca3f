#include "navmend/relay/relay.hpp"

#include <gmock/gmock.h>

#include <memory>
#include <random>

#include "navmend/core/detail/calendar.hpp"
#include "relay/receiver_model.hpp"

namespace navmend::relay {
namespace {

using namespace std::chrono_literals;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

constexpr int kWarmUp = 30;
constexpr Time kNoon = Time(day_number({2025, 6, 15}) * kDay + 12h);

class Relaying : public testing::Test, public Output {
 protected:
  void write(std::string_view bytes) noexcept override { out += bytes; }

  void restart(const RelayOptions& options) {
    relay = std::make_unique<Relay>(options, *this);
    out.clear();
  }

  void wait(Duration span) {
    for (const Time end = now + span; now < end;) relay->advance_to(now += 10ms);
  }

  /// Sends one second's bytes, and waits for the next.
  void send(const std::string& bytes) {
    relay->receive(bytes, now);
    wait(1s);
  }

  /// Sends good epochs, and forgets their output.
  void warm_up() {
    for (int second = 0; second < kWarmUp; ++second) send(good_epoch(second));
    out.clear();
  }

  /// The output for this input, cut into pieces at random.
  std::string relayed(std::string_view in, const RelayOptions& options = {}) {
    restart(options);
    while (!in.empty()) {
      const std::string_view piece = in.substr(0, 1 + random() % 40);
      relay->receive(piece, now);
      relay->advance_to(now += 1us);
      in.remove_prefix(piece.size());
    }
    relay->finish();
    return out;
  }

  std::string drawn(std::size_t size, std::string_view alphabet) {
    std::string bytes(size, '\0');
    for (char& byte : bytes) {
      byte = alphabet.empty() ? static_cast<char>(random()) : alphabet[random() % alphabet.size()];
    }
    return bytes;
  }

  std::string out;
  Time now = Time(777s);
  std::unique_ptr<Relay> relay = std::make_unique<Relay>(RelayOptions{}, *this);
  std::mt19937 random{1};
};

TEST_F(Relaying, SentencesPassWithTheirOwnLineEnds) {
  const std::string unended = gga(2).substr(0, gga(2).size() - 2);
  const std::string in = good_epoch(0) + gga(1) + unended + "\n" + unended + "\r" + unended +
                         sentence("PUBX,00,anything") + "$PSRFTXT,no checksum\r\n" +
                         "!AIVDM,1,1,,A,13aEOK?P00PD2wVMdLDRhgvL289?,0*26\r\n";
  EXPECT_EQ(relayed(in), in);
}

TEST_F(Relaying, FramesPassWhateverTheyHold) {
  std::string in = ubx("a" + satellites() + "\x01\xB5\xD3z") + gga(0);
  for (int second = 1; second < 300; ++second) {
    const std::string_view alphabet = second % 2 == 0 ? "" : "$!*,G0\r\n\xB5\x62\xD3\x04";
    in +=
        rtcm(drawn(random() % 400, alphabet)) + ubx(drawn(random() % 400, alphabet)) + gga(second);
  }
  in += ubx("$ends as text").substr(0, 19) + "ab";
  EXPECT_EQ(relayed(in), in);
}

TEST_F(Relaying, AFrameAfterACutOneIsWhole) {
  const std::string frame = ubx(std::string(100, '\x01'));
  const std::string in = frame.substr(0, 70) + frame + gga(0);
  EXPECT_EQ(relayed(in), in);
}

TEST_F(Relaying, NoiseAndDamagedSentencesAreLeftOut) {
  std::string flipped = gga(1);
  flipped[20] ^= 1;
  const std::string in =
      "\xFF\xB5junk\r\n" + gga(0) + flipped + rmc(1).substr(0, 30) + "\xD3" + rmc(1);
  EXPECT_EQ(relayed(in), gga(0) + rmc(1));
  EXPECT_EQ(relay->counts().damaged, 1U);
}

TEST_F(Relaying, KeepUnknownMakesItTransparent) {
  std::string in;
  for (int second = 0; second < 200; ++second) in += drawn(random() % 500, "") + good_epoch(second);
  RelayOptions options;
  options.keep_unknown = true;
  EXPECT_EQ(relayed(in, options), in);
}

TEST_F(Relaying, NoiseThatLooksLikeAFrameCostsNoSentence) {
  std::string in;
  for (int second = 0; second < 100; ++second) {
    in += (second % 2 == 0 ? ubx(std::string(second * 3, 'x')).substr(0, 6) : drawn(50, "")) +
          good_epoch(second);
  }
  EXPECT_EQ(Heard(relayed(in)).origins(), std::string(100, 'm'));
  for (int second = 0; second < 100; ++second) EXPECT_THAT(out, HasSubstr(good_epoch(second)));
}

TEST_F(Relaying, SilenceGetsAnEstimateEachPeriodOnTime) {
  warm_up();
  wait(580ms);
  EXPECT_EQ(out, "");
  wait(40ms);
  EXPECT_EQ(Heard(out).origins(), "e");
  EXPECT_THAT(out, HasSubstr(",E,6,00,,"));
  wait(4s);
  const Heard heard(out);
  ASSERT_EQ(heard.origins(), "eeeee");
  EXPECT_EQ(heard.fixes[4].time, kNoon + 34s);
  EXPECT_NEAR(heard.fixes[4].lat_deg, true_lat_deg(34), 1e-5);
}

TEST_F(Relaying, InAReplayEstimatesGoBeforeTheFixThatEndsTheGap) {
  std::string in;
  for (int second = 0; second < kWarmUp; ++second) in += good_epoch(second);
  const Heard heard(relayed(in + good_epoch(kWarmUp + 3)));
  EXPECT_EQ(heard.origins(), std::string(kWarmUp, 'm') + "eeem");
  EXPECT_THAT(out, EndsWith(good_epoch(kWarmUp + 3)));
}

TEST_F(Relaying, AFlaggedEpochIsReplacedAtOnceAndKeepsItsSatellites) {
  warm_up();
  relay->receive(flagged_epoch(clock_text(kWarmUp)), now);
  EXPECT_EQ(Heard(out).origins(), "e");
  EXPECT_THAT(out, HasSubstr(satellites()));
  for (const char* type : {"GNRMC", "GNVTG", "GNGGA", "GNGSA", "GNGLL"}) {
    EXPECT_THAT(out, Not(HasSubstr(type)));
  }
  wait(1s);
  send(good_epoch(kWarmUp + 1));
  EXPECT_THAT(out, EndsWith(good_epoch(kWarmUp + 1)));
}

TEST_F(Relaying, AFlaggedEpochThatComesLateIsNotEstimatedTwice) {
  warm_up();
  wait(700ms);
  const std::string estimate = out;
  relay->receive(flagged_epoch(clock_text(kWarmUp)), now);
  EXPECT_EQ(out, estimate + satellites());
}

TEST_F(Relaying, PastALimitTheReceiversOwnSentencesReturn) {
  RelayOptions by_time;
  by_time.bridge.max_outage_s = 3;
  RelayOptions by_bound;
  by_bound.bridge.max_error_m = 0;
  for (const auto& [options, origins] :
       {std::pair(by_time, "eee---"), std::pair(by_bound, "------")}) {
    restart(options);
    warm_up();
    for (int i = 0; i < 6; ++i) send(flagged_epoch(clock_text(kWarmUp + i)));
    EXPECT_EQ(Heard(out).origins(), origins);
    EXPECT_THAT(out, EndsWith(flagged_epoch(clock_text(kWarmUp + 5))));
  }
}

TEST_F(Relaying, AColdStartPassesUntouched) {
  const std::string in = flagged_epoch("", "") + flagged_epoch("000003.00", "060180") +
                         flagged_epoch(clock_text(0)) + good_epoch(1);
  EXPECT_EQ(relayed(in), in);
}

TEST_F(Relaying, AReceiverThatLostItsClockIsBridged) {
  warm_up();
  for (int i = 0; i < 2; ++i) send(flagged_epoch("", ""));
  for (int i = 0; i < 2; ++i) send(flagged_epoch(printed("00000%d.00", i), "060180"));
  send(good_epoch(kWarmUp + 4));
  EXPECT_EQ(Heard(out).origins(), "eeeem");
}

TEST_F(Relaying, AReceiverWhoseClockStandsIsBridgedUpToTheLimit) {
  RelayOptions options;
  options.bridge.max_outage_s = 3;
  restart(options);
  warm_up();
  const std::string stuck = flagged_epoch(clock_text(kWarmUp));
  for (int i = 0; i < 3; ++i) send(stuck);
  EXPECT_EQ(Heard(out).origins(), "eee");
  send(stuck);
  EXPECT_THAT(out, EndsWith(stuck));
}

TEST_F(Relaying, AReceiversOwnEstimateIsKeptUnlessAskedOtherwise) {
  std::string in;
  for (int second = 0; second < kWarmUp; ++second) in += gga(second);
  in += gga(kWarmUp, 6);
  EXPECT_EQ(relayed(in), in);
  RelayOptions options;
  options.bridge.keep_receiver_estimates = false;
  EXPECT_EQ(Heard(relayed(in, options)).fixes.back().method, FixMethod::kAuto);
  EXPECT_THAT(out, Not(HasSubstr(gga(kWarmUp, 6))));
}

TEST_F(Relaying, OneStampThatLeapsIsSuspectAndNoOutage) {
  for (const int stray : {kWarmUp + 600, kWarmUp + 4, 5}) {
    restart({});
    warm_up();
    relay->receive(gga(stray) + good_epoch(kWarmUp), now);
    wait(1s);
    send(flagged_epoch(clock_text(stray + 1)) + good_epoch(kWarmUp + 1));
    wait(1s);
    const Heard heard(out);
    ASSERT_EQ(heard.origins(), "mm-me") << stray;
    EXPECT_THAT(out, HasSubstr(gga(stray)));
    EXPECT_FALSE(heard.fixes[1].suspect);
    EXPECT_EQ(heard.fixes[4].time, kNoon + 32s);
    EXPECT_NEAR(heard.fixes[4].lat_deg, true_lat_deg(32), 1e-5);
  }
}

TEST_F(Relaying, TheFourthLeapInARowIsANewClock) {
  warm_up();
  for (int second = 600; second < 620; ++second) send(good_epoch(second));
  wait(1s);
  const Heard heard(out);
  ASSERT_GE(heard.fixes.size(), 21U);
  EXPECT_LE(heard.fixes.size(), 24U);  // The old clock's epochs are lost while the new one strays.
  EXPECT_TRUE(heard.fixes[0].suspect);
  EXPECT_FALSE(heard.fixes.end()[-2].suspect);
  EXPECT_EQ(heard.fixes.back().origin, Origin::kEstimated);
  EXPECT_EQ(heard.fixes.back().time, kNoon + 620s);
}

TEST_F(Relaying, ALateFirstDateIsNoOutage) {
  for (int second = 0; second < kWarmUp; ++second) send(gga(second));
  send(gga(kWarmUp) + rmc(kWarmUp));
  send(gga(kWarmUp + 1) + rmc(kWarmUp + 1));
  wait(1s);
  const Heard heard(out);
  EXPECT_EQ(heard.origins(), std::string(kWarmUp + 2, 'm') + "e");
  EXPECT_EQ(heard.fixes.back().time, kNoon + 32s);
}

TEST_F(Relaying, AnOutageRunsOnOverMidnight) {
  constexpr int kMidnight = 12 * 3600;
  const auto at = [](int second) {
    return sentence("GPGGA," + clock_text(second) + ",4800.0,N,01100.0,E,1,09,1.0,5.0,M,,M,,");
  };
  for (int second = kMidnight - kWarmUp; second < kMidnight - 1; ++second) send(at(second));
  out.clear();
  wait(3s);
  send(at(kMidnight + 2));
  EXPECT_EQ(Heard(out).origins(), "eeem");
  EXPECT_THAT(out, HasSubstr("GGA,000000.00,"));
  EXPECT_THAT(out, Not(HasSubstr("0170,")));  // No date of 1970.
}

TEST_F(Relaying, NothingIsWrittenIntoAFrame) {
  warm_up();
  const std::string frame = rtcm(std::string(100, '\x80'));
  wait(500ms);
  relay->receive(frame.substr(0, 50), now);
  relay->sense({now, {0.5F, 0, 0}});
  wait(200ms);
  relay->receive(frame.substr(50), now);
  wait(10ms);
  EXPECT_EQ(out.substr(0, frame.size()), frame);
  const Heard heard(out);
  EXPECT_EQ(heard.origins(), "e");
  ASSERT_EQ(heard.readings.size(), 1U);
  EXPECT_EQ(split_day(heard.readings[0].time).of_day, 12h + 30s + 500ms);
}

TEST_F(Relaying, ACutFrameOrEpochDoesNotHoldUpEstimates) {
  warm_up();
  send(rmc(kWarmUp) + ubx(std::string(900, '\x80')).substr(0, 20));
  wait(2s);
  EXPECT_EQ(Heard(out).origins(), "mee");
}

TEST_F(Relaying, AnyBytesAreSurvived) {
  for (int second = 0; second < 2000; ++second) {
    std::string bytes = second % 7 < 4 ? good_epoch(second) : flagged_epoch(clock_text(second));
    for (int hits = random() % 4; hits > 0; --hits) {
      bytes.replace(random() % bytes.size(), random() % 60, drawn(random() % 9, ""));
    }
    relay->receive(bytes, now);
    relay->advance_to(now += 1s);
  }
  const Heard heard(out);
  EXPECT_NEAR(heard.fixes.size(), 2000, 10);
  for (const Fix& fix : heard.fixes) {
    if (!fix.has_position()) continue;
    EXPECT_NEAR(fix.lat_deg, true_lat_deg(to_seconds(split_day(fix.time).of_day - 12h)), 2e-4);
  }
}

}  // namespace
}  // namespace navmend::relay
