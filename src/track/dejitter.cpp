#include "track/dejitter.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "track/decimator.hpp"

namespace navmend::track {
namespace {

constexpr std::size_t kKeptBursts = 64;
constexpr double kLongestBurstShare = 0.25;  // Of the gap before it.
constexpr double kHoleGaps = 1.5;            // So that one lost burst is a hole.

bool is_like(const Point& move, const Point& other) {
  return (move - other).norm() < other.norm() / 2;
}

}  // namespace

Dejitter::EvenTime Dejitter::next(Time stamp, const Point& position) {
  constexpr double kLongestGapS = 3600;
  const double rough_s = stamp_ ? to_seconds(stamp) - to_seconds(*stamp_) : kInf;
  Continuity continuity = Continuity::kGoesOn;
  if (rough_s < -kMostDisorderS || rough_s > kLongestGapS) {
    if (std::exchange(*this, {}).restamps_) continuity = Continuity::kHole;
  } else {
    const double gap_s = to_seconds(stamp - *stamp_);
    const Point move = position - position_;
    if (gap_s < 0 || (gap_s == 0 && move.isZero(0))) return {restamps_ ? time_ : stamp};

    if (!bursts_.empty() &&
        bursts_.back().span_s + gap_s < kLongestBurstShare * bursts_.back().gap_s) {
      Burst& burst = bursts_.back();
      crowded_bursts_ += std::exchange(burst.is_crowded, true) ? 0 : 1;
      burst.span_s += gap_s;
      burst.within = move;
    } else {
      continuity = open_burst(gap_s, move);
    }
    const int samples = restamps_ && continuity != Continuity::kHole
                            ? samples_in(move, to_seconds(stamp - time_))
                            : 1;
    bursts_.back().samples += samples;
    stride_ = move / samples;
    if (restamps_) time_ += from_seconds(samples * interval_s_);
  }

  if (!restamps_) time_ = stamp;
  if (!bursts_.empty()) bursts_.back().lag_s = to_seconds(stamp - time_);
  stamp_ = stamp;
  position_ = position;
  return {time_, continuity};
}

Dejitter::Continuity Dejitter::open_burst(double gap_s, const Point& move) {
  const bool restamped = restamps_;
  if (crowded_bursts_ > 0) {
    test_stamps_against_motion();
    estimate_interval();
  }
  // It takes more to start than to go on, so that a stream near the limit does not keep switching.
  const int least = restamped ? 1 : std::max(2, static_cast<int>(bursts_.size()) / 8);
  restamps_ = crowded_bursts_ >= least && votes_for_stamps_ <= 0 && interval_s_ > 0;

  const bool is_hole = restamps_ && follows_loss(gap_s);
  bursts_.push_back({gap_s, move});
  if (bursts_.size() > kKeptBursts) {
    crowded_bursts_ -= bursts_.front().is_crowded ? 1 : 0;
    bursts_.pop_front();
  }

  // A burst's last pose is fresh, so even times that have strayed can start from its stamp again.
  constexpr double kMostLagS = 0.5;
  const bool strays = std::abs(to_seconds(*stamp_ - time_)) > kMostLagS + 2 * usual_gap_s_;
  if (is_hole) {
    time_ = *stamp_ + from_seconds(std::max(gap_s - usual_gap_s_, 0.0));
    return Continuity::kHole;
  }
  if (restamps_ == restamped && !strays) return Continuity::kGoesOn;
  time_ = *stamp_;
  return Continuity::kAnew;
}

// A buffer that overflows in a stall gives up its oldest pose, and then only new ones.
bool Dejitter::follows_loss(double gap_s) const {
  constexpr double kMostMissingSamples = 3;
  const Burst& last = bursts_.back();
  const bool fell_short = last.gap_s > (last.samples + kMostMissingSamples) * interval_s_;
  return fell_short || gap_s > kHoleGaps * usual_gap_s_ + interval_s_ / 2;
}

// Votes on whether the stamps are right, by whether the robot moves as far within a burst as
// between two. That takes three similar moves in a row, which shows that it is driving.
void Dejitter::test_stamps_against_motion() {
  constexpr int kMostVotes = 4;
  if (bursts_.size() < 3) return;
  const auto latest = bursts_.rbegin();
  if (!latest->is_crowded || !is_like(latest[1].across, latest->across) ||
      !is_like(latest[2].across, latest->across)) {
    return;
  }
  const bool keeps_pace =
      latest->within.dot(latest->across) > kLongestBurstShare * latest->across.squaredNorm();
  votes_for_stamps_ =
      std::clamp(votes_for_stamps_ + (keeps_pace ? -1 : 1), -kMostVotes, kMostVotes);
}

void Dejitter::estimate_interval() {
  constexpr double kMostSteering = 0.03;  // More would pass for a change of speed.
  constexpr double kSteeringS = 10;
  constexpr std::ptrdiff_t kLatestBursts = 8;
  const std::size_t count = bursts_.size();
  std::array<double, kKeptBursts> gaps_s{};
  std::transform(bursts_.begin(), bursts_.end(), gaps_s.begin(),
                 [](const Burst& burst) { return burst.gap_s; });
  const std::size_t rank = std::min<std::size_t>(1, count - 1);  // The longest may be a hole.
  std::nth_element(gaps_s.begin(), gaps_s.begin() + rank, gaps_s.begin() + count, std::greater<>());
  usual_gap_s_ = gaps_s[rank];

  // The stream's very first burst has no gap before it, and so looks like single poses.
  double duration_s = 0;
  int samples = 0;
  const auto is_crowded = [](const Burst& burst) { return burst.is_crowded; };
  std::for_each(std::find_if(bursts_.begin(), bursts_.end(), is_crowded), bursts_.end(),
                [&](const Burst& burst) {
                  if (burst.gap_s > kHoleGaps * usual_gap_s_) return;
                  duration_s += burst.gap_s + burst.span_s;
                  samples += burst.samples;
                });
  double lag_s = kInf;
  std::for_each(bursts_.end() - std::min<std::ptrdiff_t>(count, kLatestBursts), bursts_.end(),
                [&](const Burst& burst) { lag_s = std::min(lag_s, burst.lag_s); });
  const double steering = std::clamp(lag_s / std::max(kSteeringS, 2 * kLatestBursts * usual_gap_s_),
                                     -kMostSteering, kMostSteering);
  interval_s_ = duration_s / std::max(samples, 1) * (1 + steering);
}

/// More than one if the move is as many of the last, and the pose is late enough for that.
int Dejitter::samples_in(const Point& move, double lag_s) const {
  constexpr double kMostSamples = 1000;
  const double samples = std::round(move.dot(stride_) / stride_.squaredNorm());
  const bool has_time = samples > 1 && samples < std::min(lag_s / interval_s_ + 1, kMostSamples);
  return has_time && is_like(move - (samples - 1) * stride_, stride_) ? static_cast<int>(samples)
                                                                      : 1;
}

}  // namespace navmend::track
