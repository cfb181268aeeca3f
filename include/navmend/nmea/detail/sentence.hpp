#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "navmend/core/fix.hpp"
#include "navmend/core/motion.hpp"

namespace navmend::nmea {

enum class Type : std::uint8_t {
  kGga,
  kRmc,
  kGll,
  kGns,
  kVtg,
  kGst,
  kMark,  ///< $PNAVF: navmend estimated this epoch's fix, or distrusts it.
  kZda,
  kGsa,
  kImu,  ///< $PNAVI
  kOther,
};

/// Whether a sentence of this type describes its epoch's fix, or says that there is none.
/// An estimate takes the place of these.
constexpr bool describes_fix(Type type) noexcept {
  return type <= Type::kMark || type == Type::kGsa;
}

/// What a sentence says of its position. Within an epoch, the highest wins.
enum class Validity : std::uint8_t { kUnsaid, kValid, kInvalid, kNotMeasured };

/// What one sentence says.
struct Sentence {
  Type type = Type::kOther;
  std::uint16_t talker = 0;  ///< Its two letters.
  Validity validity = Validity::kUnsaid;
  std::uint8_t position_decimals = 0;  ///< Of minutes.
  std::optional<Duration> time_of_day;
  std::optional<std::int32_t> day;  ///< Since 1970.
  Fix fix;                          ///< The fields that it has, the time aside.
  Imu imu;                          ///< Likewise.
};

/// Any talker's. Takes a sentence from its '$'.
Type type_of(std::string_view text) noexcept;

/// Reads what a Framer found. Empty if it lacks fields, or calls an impossible place valid.
std::optional<Sentence> parse_sentence(std::string_view text) noexcept;

inline constexpr double kKnotMps = 1852.0 / 3600;

}  // namespace navmend::nmea
