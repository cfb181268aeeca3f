#pragma once

#include <cstdint>
#include <vector>

#include "navmend/core/time.hpp"

namespace navmend::track {

/// A stamp that steps back by no more than this is out of order, and not on a new clock.
inline constexpr double kMostDisorderS = 1;

/// A gap of more usual intervals is a hole, so up to three lost poses are bridged.
inline constexpr double kHoleIntervals = 4.5;

/// The rate that suits poses with these intervals: their own, rounded where it is close to a whole
/// number of hertz or seconds, or 10 Hz if theirs is above 25.
double natural_rate_hz(std::vector<double> intervals_s);

/// Whether these are enough for that: ten steady ones or forty of any kind, over a second or more.
bool shows_rate(const std::vector<double>& intervals_s);

/// Follows the intervals between a stream's poses, to tell its usual gaps from holes.
class Decimator {
 public:
  enum class Slot : std::uint8_t {
    kStale,    ///< The stamp repeats, or is a little out of order.
    kBetween,  ///< Too soon after the last epoch to be the next.
    kEpoch,    ///< About a period after the last epoch, or more.
    kFirst,
    kHole,  ///< After a gap that says nothing of the motion in it, or a step far back.
  };

  explicit Decimator(Duration period)
      : period_s_(to_seconds(period)), interval_s_(period_s_), epoch_interval_s_(period_s_) {}

  Slot next(Time time);

 private:
  double period_s_;
  double interval_s_;        ///< Between poses, of late,
  double epoch_interval_s_;  ///< and between epochs, which is longer if poses come in bursts.
  bool has_started_ = false;
  Time last_;
  Time last_epoch_;
};

}  // namespace navmend::track
