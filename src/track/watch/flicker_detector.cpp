#include "track/watch/flicker_detector.hpp"

#include <algorithm>
#include <utility>

namespace navmend::track {
namespace {

constexpr double kLeastLeapM = 0.05;
constexpr int kLeastFlips = 24;    // White noise makes about one flip in four leaps.
constexpr int kLongestStay = 200;  // In poses, with one publisher.

}  // namespace

void FlickerDetector::add(const Point& position) {
  constexpr double kTolerance = 0.45;
  constexpr double kMeanShare = 0.2;
  const Point move = position - last_.value_or(position);
  last_ = position;
  if (flickers_ && ++poses_since_run_ > kLongestStay) close(/*is_over=*/true);
  if (++poses_since_flip_ > kLongestStay) flips_ = 0;
  const double least_m = std::max(kLeastLeapM, options_.min_jump_m);
  if (move.norm() < least_m ||
      (poses_since_flip_ <= kLongestStay && move.norm() < leap_.norm() / 2))
    return;

  // A rounded pose that toggles between two values comes back exactly.
  const bool toggles = (move + std::exchange(last_leap_, move)).isZero(kTinyM);
  poses_since_flip_ = 0;
  if ((move + leap_).norm() > kTolerance * leap_.norm()) {
    leap_ = move;
    flips_ = 0;
    return;
  }
  leap_ = -leap_ + kMeanShare * (move + leap_);
  flips_ = std::min(flips_ + (toggles ? 0 : 1), kLeastFlips);
  if (flips_ < kLeastFlips) return;
  flickers_ = true;
  poses_since_run_ = 0;
  last_flip_ = alarms_.now();
  size_m_ = std::max(size_m_, leap_.norm());
}

void FlickerDetector::take_over(const std::optional<Alarm>& open) {
  if (alarm_) return;
  alarm_ = open ? *open : alarms_.raise(AlarmKind::kNoise, size_m_ / 2);
  alarm_->kind = AlarmKind::kNoise;
}

void FlickerDetector::close(bool is_over) {
  if (alarm_) {
    alarm_->size_m = size_m_ / 2;  // From the path between the two.
    alarms_.settle(*alarm_, is_over ? std::optional(last_flip_) : std::nullopt);
  }
  alarm_.reset();
  flickers_ = false;
  size_m_ = 0;
}

}  // namespace navmend::track
