// Times and durations, as integer nanoseconds. navmend never reads a clock: time comes with the
// samples.
#pragma once

#include <chrono>
#include <cstdint>

namespace navmend {

using Duration = std::chrono::duration<std::int64_t, std::nano>;

/// Unix time, or time from the log's own zero where it has no date. There is no now(): time
/// comes with the samples, so that a replay gives the same result as the live run.
struct LogClock {};
using Time = std::chrono::time_point<LogClock, Duration>;

constexpr std::int64_t to_ns(Time time) noexcept { return time.time_since_epoch().count(); }
constexpr Time time_from_ns(std::int64_t ns) noexcept { return Time(Duration(ns)); }

constexpr double to_seconds(Duration span) noexcept {
  return static_cast<double>(span.count()) / 1e9;
}

/// A double holds today's Unix time to a quarter of a microsecond. Subtract times first.
constexpr double to_seconds(Time time) noexcept { return to_seconds(time.time_since_epoch()); }

/// Rounds to the nanosecond. Saturates at about 146 years, so that an infinite limit can still be
/// added to a time; NaN counts as that too.
constexpr Duration from_seconds(double seconds) noexcept {
  constexpr double kLimitS = 4.6e9;
  const double held = seconds < -kLimitS ? -kLimitS : (seconds < kLimitS ? seconds : kLimitS);
  const auto whole = static_cast<std::int64_t>(held);
  const double rest_ns = (held - static_cast<double>(whole)) * 1e9;
  return Duration(whole * 1'000'000'000 +
                  static_cast<std::int64_t>(rest_ns + (rest_ns < 0 ? -0.5 : 0.5)));
}

constexpr Time time_from_seconds(double seconds) noexcept { return Time(from_seconds(seconds)); }

}  // namespace navmend
