#include "navmend/gnss/detail/odometry/path_filter.hpp"

#include <algorithm>
#include <utility>

namespace navmend::gnss {
namespace {

// What is known before any fix, as deviations.
constexpr float kFirstLeverM = 0.5F;
constexpr float kFirstPathLagS = 0.1F;
constexpr float kAlignedRad2 = 0.2F;

// How fast the states may wander, as a share of their first variance per metre or second.
constexpr float kPathScaleWalk = 4e-4F;
constexpr float kDriftWalk = 1e-5F;

constexpr float kLeastChordM2 = 0.1F;
constexpr float kChordNoises = 20;  // Times the fixes' variance.
constexpr float kLongestAligningS = 30;
constexpr float kLeastScale = 0.3F;  // With less, the heading is wrong or the odometry is broken.
constexpr float kLeastSpeedMps = 0.2F;

constexpr float kLeastMissM2 = 1e-4F;
constexpr float kMissMemory = 50;    // In fixes.
constexpr float kOutlierMisses = 4;  // Times the innovation's variance.
// Outliers just before an outage may be the start of multipath, or of a slip.
constexpr float kRecentMissS = 3;
constexpr float kRecentMissShare = 1;
constexpr float kGainRate = 0.02F;
constexpr float kWhitenessS = 5;  // Errors that pass sooner are noise.
constexpr float kLeastGain = 0.05F;
constexpr float kMostGain = 0.7F;
constexpr float kPullMemoryS = 1.5F;
constexpr float kPullToleranceMps = 0.05F;
constexpr float kSwingMemoryS = 3;
constexpr float kSwingS = 0.5F;

}  // namespace

void PathReckoning::advance(const PathStep& step) noexcept {
  const float excess_rad = (turn_scale - 1) * step.turn_rad + drift_rad * step.drift_span;
  const Vec2 before = facing;
  const Vec2 before_mps = velocity_mps;
  heading_rad = wrap_angle(heading_rad + step.turn_rad + excess_rad);
  facing = unit(heading_rad);
  velocity_mps = step.velocity_mps * facing * scale;
  Vec2 move_m = step.move_m * before * Vec2{scale, 0.5F * scale * excess_rad};
  if (step.tells_way()) move_m += lever_m * (facing - before) - (velocity_mps - before_mps) * lag_s;
  at_m += move_m;
  const float drifted_rad2 = drift_rad2 * step.drift_span * (2 * drift_span + step.drift_span);
  drift_span += step.drift_span;
  spread.advance(move_m, step.move_m2,
                 step.turn_rad2 + std::max(drifted_rad2, 0.0F) + step.scale_walk * per_speed2);
}

PathFilter::PathFilter(const PathPrior& prior) noexcept
    : prior_(prior),
      filter_({0, 0, 0, 0, prior.turn_scale, prior.drift_rad, kFirstLeverM, kFirstLeverM,
               kFirstPathLagS}) {}

void PathFilter::lose_alignment() noexcept {
  is_aligned_ = false;
  now_.scale = 1;
  now_.at_m = chord_m_ = {};
  aligning_s_ = 0;
}

void PathFilter::advance(const PathStep& step) noexcept {
  if (!step.is_known) {
    lose_alignment();
    aligning_s_ = kInff;  // The chords start at the next fix.
    return;
  }
  const PathReckoning before = now_;
  now_.advance(step);
  const float turn_rad = wrap_angle(now_.heading_rad - before.heading_rad);
  turned_rad_ += turn_rad;
  if (step.is_still && step.drift_span > 0) {  // A zero angular rate update.
    apply(filter_.measure({0, 0, 0, 0, 0, step.drift_span}, -turn_rad, step.turn_rad2));
  }
  if (!is_aligned_) return;

  const auto couple_place = [this](State from, Vec2 by_m) {
    filter_.couple(kEast, from, by_m.x);
    filter_.couple(kNorth, from, by_m.y);
  };
  couple_place(kHeading, (now_.at_m - before.at_m).left());
  couple_place(kScale, step.move_m * before.facing);
  if (step.tells_way()) {
    const Vec2 turned = now_.facing - before.facing;
    couple_place(kLeverX, turned);
    couple_place(kLeverY, turned.left());
    couple_place(kLag, before.velocity_mps - now_.velocity_mps);
  }
  filter_.couple(kHeading, kTurnScale, step.turn_rad);
  filter_.couple(kHeading, kDrift, step.drift_span);

  for (const State axis : {kEast, kNorth}) filter_.add_noise(axis, step.move_m2 / 2);
  // Corrections that keep one sign show that the heading is worse than its variance says.
  filter_.add_noise(kHeading, step.turn_rad2 + square(swing_radps_) * kSwingS * step.dt_s);
  filter_.add_noise(
      kScale, step.scale_walk + kPathScaleWalk * square(prior_.scale) * std::abs(step.drift_span));
  filter_.add_noise(kDrift, kDriftWalk * square(prior_.drift_rad) * std::abs(step.drift_span));
}

float PathFilter::uncalibrated_m2() const noexcept {
  return (unit(turned_rad_) - Vec2{1, 0}).norm2() *
             (filter_.covariance(kLeverX, kLeverX) + filter_.covariance(kLeverY, kLeverY)) +
         (now_.velocity_mps - first_velocity_mps_).norm2() * filter_.covariance(kLag, kLag) +
         square(0.5F * turned_rad_) * now_.at_m.norm2() *
             filter_.covariance(kTurnScale, kTurnScale);
}

void PathFilter::correct(const FixStep& fix, const PathStep& step) noexcept {
  if (fix.starts_track()) return lose_alignment();
  if (!fix.after_gap) follow(fix_period_s_, fix.dt_s, 1, std::min(misses_, kMissMemory));
  is_aligned_ ? measure(fix, step) : align(fix, step);

  now_.per_speed2 = 1 / (square(now_.scale) + square(kLeastSpeedMps));
  now_.drift_rad2 = filter_.covariance(kDrift, kDrift);
  now_.drift_span = turned_rad_ = 0;
  first_velocity_mps_ = now_.velocity_mps;
  now_.spread = {
      filter_.covariance(kEast, kEast) + filter_.covariance(kNorth, kNorth) +
          kRecentMissShare * recent_miss_m2_,
      filter_.covariance(kHeading, kHeading) + filter_.covariance(kScale, kScale) * now_.per_speed2,
      {}};
}

void PathFilter::align(const FixStep& fix, const PathStep& step) noexcept {
  chord_m_ += fix.move_m;
  aligning_s_ += fix.dt_s;
  if (!fix.after_gap && !fix.jumped) {
    const Vec2 change_m = fix.move_m - std::exchange(last_move_m_, fix.move_m);
    follow(miss_m2_, 0.25F * change_m.norm2() + kLeastMissM2, 1, std::min(misses_++, kMissMemory));
  }
  if (fix.jumped || aligning_s_ > kLongestAligningS) return lose_alignment();
  const bool tells_speed = step.tells_way();
  const float least_m2 = kLeastChordM2 + kChordNoises * miss_m2_;
  if (misses_ < 3 || chord_m_.norm2() < least_m2 ||
      now_.at_m.norm2() < (tells_speed ? least_m2 : kLeastChordM2)) {
    return;
  }
  const Vec2 ratio = chord_m_ * now_.at_m.conj() / now_.at_m.norm2();
  now_.heading_rad = wrap_angle(now_.heading_rad + ratio.angle());
  now_.scale = tells_speed ? 1 : ratio.norm();
  now_.facing = unit(now_.heading_rad);
  now_.velocity_mps = step.velocity_mps * now_.facing * now_.scale;
  now_.at_m = misses_m_ = pull_mps_ = {};
  swing_radps_ = 0;
  for (const State axis : {kEast, kNorth}) filter_.reset(axis, miss_m2_);
  filter_.reset(kHeading, kAlignedRad2);
  filter_.reset(kScale, square(tells_speed ? prior_.scale : now_.scale));
  is_aligned_ = true;
}

// One outlier gets little weight. A second shows a jump of the receiver or a slip of the odometry,
// which moves the position, and says nothing of the heading.
void PathFilter::measure(const FixStep& fix, const PathStep& step) noexcept {
  const PathReckoning before = now_;
  const Vec2 miss_m = fix.move_m - now_.at_m;
  float noise_m2 = (1 - gain_) * miss_m2_ + step.unseen_m2;
  const float total_m2 =
      noise_m2 + filter_.covariance(kEast, kEast) + filter_.covariance(kNorth, kNorth);
  const float excess_m2 = std::max(miss_m.norm2() - kOutlierMisses * total_m2, 0.0F);
  const bool has_jumped = fix.jumped || fix.changes_error;
  if (has_jumped || (excess_m2 > 0 && was_outlier_)) {
    for (const State axis : {kEast, kNorth}) filter_.add_noise(axis, miss_m.norm2());
  } else {
    noise_m2 += excess_m2;
  }
  was_outlier_ = excess_m2 > 0;
  recent_miss_m2_ *= kRecentMissS / (kRecentMissS + fix.dt_s);
  recent_miss_m2_ =
      std::max(recent_miss_m2_, fix.after_gap ? 0 : miss_m.norm2() - kOutlierMisses * miss_m2_);
  apply(filter_.measure({1, 0}, fix.move_m.x - now_.at_m.x, noise_m2 / 2));
  apply(filter_.measure({0, 1}, fix.move_m.y - now_.at_m.y, noise_m2 / 2));
  now_.facing = unit(now_.heading_rad);
  now_.velocity_mps = step.velocity_mps * now_.facing * now_.scale;

  if (!fix.after_gap && !has_jumped) {
    learn_noise(miss_m, fix.dt_s);
    follow(pull_mps_, (now_.at_m - before.at_m) / fix.dt_s, fix.dt_s, kPullMemoryS);
    follow(swing_radps_, (now_.heading_rad - before.heading_rad) / fix.dt_s, fix.dt_s,
           kSwingMemoryS);
    misfit_.add(pull_mps_.norm(), kPullToleranceMps, fix.dt_s);
  }
  now_.at_m -= fix.move_m;
  if (!now_.at_m.is_finite() || (step.tells_way() && now_.scale < kLeastScale))
    *this = PathFilter(prior_);
}

// The innovations of the best filter are white (Mehra, On the Identification of Variances and
// Adaptive Kalman Filtering, IEEE Transactions on Automatic Control, 1970).
void PathFilter::learn_noise(Vec2 miss_m, float dt_s) noexcept {
  const float seen_m2 = std::min(miss_m.norm2(), kOutlierMisses * miss_m2_) + kLeastMissM2;
  follow(miss_m2_, seen_m2, 1, std::min(misses_, kMissMemory));
  misses_ = std::min(misses_ + 1, kMissMemory);
  const float likeness =
      std::clamp(dot(miss_m, misses_m_) / miss_m2_, -kOutlierMisses, kOutlierMisses);
  gain_ = std::clamp(gain_ * (1 + kGainRate * likeness), kLeastGain, kMostGain);
  misses_m_ = misses_m_ * (kWhitenessS / (kWhitenessS + dt_s)) + miss_m;
}

void PathFilter::apply(const SmallFilter<kStates>::Vector& corrections) noexcept {
  now_.at_m += {corrections[kEast], corrections[kNorth]};
  now_.heading_rad += corrections[kHeading];
  now_.scale += corrections[kScale];
  now_.turn_scale += corrections[kTurnScale];
  now_.drift_rad += corrections[kDrift];
  now_.lever_m += {corrections[kLeverX], corrections[kLeverY]};
  now_.lag_s += corrections[kLag];
}

}  // namespace navmend::gnss
