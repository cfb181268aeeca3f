#include "navmend/gnss/detail/manoeuvres.hpp"

#include <algorithm>

namespace navmend::gnss {
namespace {

constexpr float kParkedMps = 0.05F;
constexpr float kMostParkedMps = 0.25F;
constexpr float kRestMemoryS = 5;
constexpr float kSettledS = 5;        // The mean velocity tells a heading after this long.
constexpr float kTurnCosine = 0.94F;  // Of 20 degrees.
constexpr float kSlowedShare = 0.4F;  // Of the top speed, as is a halt.
constexpr float kHaltShare = 0.1F;
constexpr int kTriedStarts = 3;
constexpr float kSpeedMemoryS = 2;
constexpr float kMostRobotMps = 2.5F;  // Faster vehicles seldom stop without slowing first.

constexpr float kManoeuvreMps2 = 1.5F;
constexpr float kLeastTopSpeedMps = 2;
constexpr float kUnknownTopSpeedMps = 12;
constexpr float kUnseenStartS = 0.5F;
// The error per metre that was predicted: a little over root 2, and over 1.
constexpr float kQuarterTurnReach = 1.5F;
constexpr float kStopReach = 1.05F;

// A manoeuvre that has not come in this much driving is too rare for a 95% bound.
constexpr float kRareAfterS = 600;
constexpr float kRareFadeS = 200;

/// The way gained by a brisk acceleration that ends at `most_mps`.
float gained_m(float age_s, float most_mps) noexcept {
  return std::min(0.5F * kManoeuvreMps2 * age_s, most_mps) * age_s;
}

}  // namespace

void UntriedManoeuvres::add(float speed_mps, Vec2 mean_mps, float noise_m, float dt_s) noexcept {
  speed_mps_ = speed_mps;
  follow(smooth_speed_mps_, speed_mps, dt_s, kSpeedMemoryS);
  // The mean velocity takes half a minute to die away. A shorter halt counts until a few were seen.
  const float mean_speed_mps = mean_mps.norm();
  const bool rests = mean_speed_mps < std::min(kParkedMps + 0.5F * noise_m, kMostParkedMps) ||
                     (starts_ < kTriedStarts && speed_mps < kHaltShare * top_speed_mps_);
  follow(rest_share_, rests ? 1.0F : 0.0F, dt_s, kRestMemoryS);
  has_slowed_ = has_slowed_ || smooth_speed_mps_ < kSlowedShare * top_speed_mps_;
  const bool was_moving = is_moving_;
  is_moving_ = rest_share_ < 0.5F;
  if (is_moving_ && !was_moving && starts_ < kTriedStarts) ++starts_;
  if (rests || !is_moving_) return;
  moved_s_ = std::min(moved_s_ + dt_s, kRareAfterS);
  const Vec2 heading = mean_mps / mean_speed_mps;
  if (moved_s_ < kSettledS || first_heading_.norm2() == 0) {
    first_heading_ = heading;
    return;
  }
  top_speed_mps_ = std::max(top_speed_mps_, smooth_speed_mps_);
  has_turned_ = has_turned_ || dot(heading, first_heading_) < kTurnCosine;
}

float UntriedManoeuvres::setting_off_m(float age_s) const noexcept {
  const float weight = std::clamp(4 * rest_share_ - 1, 0.0F, 1.0F);
  // Of a vehicle that has never moved, little is known. It may even have begun to.
  if (top_speed_mps_ == 0) return weight * gained_m(age_s + kUnseenStartS, kUnknownTopSpeedMps);
  return weight *
         (gained_m(age_s, std::max(top_speed_mps_, kLeastTopSpeedMps)) + speed_mps_ * age_s);
}

float UntriedManoeuvres::first_turn_m(float age_s) const noexcept {
  return has_turned_ ? 0 : first_manoeuvre_m(age_s, kQuarterTurnReach);
}

float UntriedManoeuvres::first_stop_m(float age_s) const noexcept {
  return has_slowed_ || top_speed_mps_ > kMostRobotMps ? 0 : first_manoeuvre_m(age_s, kStopReach);
}

float UntriedManoeuvres::first_manoeuvre_m(float age_s, float reach) const noexcept {
  const float weight = std::min((kRareAfterS - moved_s_) * (1 / kRareFadeS), 1.0F);
  return weight * gained_m(age_s, reach * std::max(speed_mps_, smooth_speed_mps_));
}

}  // namespace navmend::gnss
