#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "navmend/core/fix.hpp"
#include "navmend/core/motion.hpp"

namespace navmend::nmea {

/// How navmend's own estimates are written. Either way a $PNAVF sentence comes first, so that
/// they read back as estimates.
enum class Marking : std::uint8_t {
  kMarked,  ///< GGA quality 6 with no satellites, and RMC status V with mode E.
  kAsFix,   ///< GGA quality 1, and RMC status A with mode A.
};

/// Writes sentences with their checksums and line ends. A result lasts until the next call.
class Writer {
 public:
  explicit Writer(Marking marking = Marking::kMarked) noexcept : marking_(marking) {}

  /// A whole epoch: $PNAVF for an estimate or a suspect fix, GGA, RMC, and GST if the error is
  /// known. A time within the first day of 1970 is written without a date.
  std::string_view epoch(const Fix& fix) noexcept;

  /// The $PNAVF sentence alone.
  std::string_view mark(const Fix& fix) noexcept;

  /// $PNAVI,hhmmss.ss,gyro x,y,z in rad/s,acceleration x,y,z in m/s^2,field x,y,z in microtesla
  std::string_view imu(const Imu& imu) noexcept;

 private:
  Marking marking_;
  std::array<char, 400> text_{};  ///< An epoch with every field at its longest takes 370.
};

/// Whether navmend made this fix, as opposed to a receiver.
constexpr bool is_our_estimate(const Fix& fix) noexcept {
  return fix.origin == Origin::kEstimated && fix.method != FixMethod::kReceiver;
}

}  // namespace navmend::nmea
