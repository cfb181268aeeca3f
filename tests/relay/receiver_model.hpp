#pragma once

// A receiver's output, written here from the protocols' descriptions and not with navmend's writer.

#include <array>
#include <cstdio>
#include <string>
#include <vector>

#include "navmend/nmea/detail/epoch.hpp"
#include "navmend/nmea/detail/framer.hpp"

namespace navmend::relay {

template <class... Values>
std::string printed(const char* format, Values... values) {
  std::array<char, 200> text{};
  std::snprintf(text.data(), text.size(), format, values...);
  return text.data();
}

inline std::string sentence(const std::string& body) {
  unsigned checksum = 0;
  for (const char c : body) checksum ^= static_cast<unsigned char>(c);
  return "$" + body + printed("*%02X\r\n", checksum);
}

inline std::string clock_text(int second) {
  return printed("%02d%02d%02d.00", (12 + second / 3600) % 24, second / 60 % 60, second % 60);
}

/// Due north from 48 degrees at noon, by a thousandth of a minute (1.85 m) a second.
inline double true_lat_deg(double second) { return 48 + second / 60'000; }
inline std::string place_text(int second) {
  return printed("48%08.5f,N,01100.00000,E", second / 1e3);
}

inline std::string gga(int second, int quality = 1) {
  return sentence("GNGGA," + clock_text(second) + "," + place_text(second) +
                  printed(",%d,12,0.80,500.0,M,47.0,M,,", quality));
}

inline std::string rmc(int second) {
  return sentence("GNRMC," + clock_text(second) + ",A," + place_text(second) +
                  ",3.602,0.00,150625,,,A,V");
}

inline std::string satellites() { return sentence("GPGSV,1,1,02,05,40,083,46,07,17,308,41,1"); }

/// An epoch in the order of a u-blox M10.
inline std::string good_epoch(int second) {
  return rmc(second) + sentence("GNVTG,0.00,T,,M,3.602,N,6.671,K,A") + gga(second) +
         sentence("GNGSA,A,3,05,07,,,,,,,,,,,1.5,0.8,1.3,1") + satellites() +
         sentence("GNGLL," + place_text(second) + "," + clock_text(second) + ",A,A");
}

inline std::string flagged_epoch(const std::string& clock, const std::string& date = "150625") {
  return sentence("GNRMC," + clock + ",V,,,,,,," + date + ",,,N,V") + sentence("GNVTG,,,,,,,,,N") +
         sentence("GNGGA," + clock + ",,,,,0,00,99.99,,,,,,") +
         sentence("GNGSA,A,1,,,,,,,,,,,,,99.99,99.99,99.99,1") + satellites() +
         sentence("GNGLL,,,,," + clock + ",V,N");
}

/// A relay checks no frame's checksum, so these are made up.
inline std::string ubx(const std::string& payload) {
  return std::string("\xB5\x62\x02\x15") + static_cast<char>(payload.size() % 256) +
         static_cast<char>(payload.size() / 256) + payload + "\x91\x17";
}

inline std::string rtcm(const std::string& payload) {
  return std::string("\xD3") + static_cast<char>(payload.size() / 256) +
         static_cast<char>(payload.size() % 256) + payload + "\x91\x17\xC3";
}

/// What a consumer reads in a stream.
struct Heard {
  explicit Heard(std::string_view stream) {
    nmea::Framer framer;
    nmea::EpochAssembler assembler;
    while (!stream.empty()) {
      const nmea::Framer::Event event = framer.push(stream);
      damaged += event == nmea::Framer::Event::kDamaged ? 1 : 0;
      if (event != nmea::Framer::Event::kSentence) continue;
      const std::optional<nmea::Sentence> said = nmea::parse_sentence(framer.sentence());
      if (!said) continue;
      if (said->type == nmea::Type::kImu) {
        readings.push_back(said->imu);
        readings.back().time = assembler.time_of(*said->time_of_day);
      }
      if (const std::optional<Fix> fix = assembler.push(*said)) fixes.push_back(*fix);
    }
    if (const std::optional<Fix> fix = assembler.finish()) fixes.push_back(*fix);
  }

  /// A letter an epoch: m for measured, e for estimated, - for missing.
  [[nodiscard]] std::string origins() const {
    std::string letters;
    for (const Fix& fix : fixes) letters += "me-"[static_cast<int>(fix.origin)];
    return letters;
  }

  std::vector<Fix> fixes;
  std::vector<Imu> readings;
  int damaged = 0;
};

}  // namespace navmend::relay
