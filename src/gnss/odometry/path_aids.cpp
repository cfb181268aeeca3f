#include "navmend/gnss/detail/odometry/path_aids.hpp"

#include <algorithm>
#include <new>

namespace navmend::gnss {
namespace {

constexpr PathPrior kWheelPrior = {0.05F, 0.02F, 0.02F};
constexpr PathPrior kGyroPrior = {0.05F, 0.02F, 0.02F};
constexpr PathPrior kScanPrior = {0.003F, 0.005F, 0.0003F};  // A scanner measures true lengths.

constexpr float kGyroRad2PerS = 1e-5F;
constexpr float kGyroRad2PerRad = 1e-4F;
constexpr float kSteadyM2PerS = 1e-3F;  // Of a robot that is taken to keep its speed.
constexpr float kSteadySpeedWalk = 2e-5F;
constexpr float kRestingRate = 0.002F;  // In metres and radians a second.

// Where the scans show nothing, the matcher follows the wheels, without their calibration.
constexpr float kBlindScanVariances = 10;
constexpr float kBlindScanFloor = 1e-4F;

constexpr float kLeastOutvotedRad = 0.1F;
constexpr float kOutvotingShare = 0.3F;

void limit_variances(PathStep& scans, const PathStep& wheels) noexcept {
  if (!wheels.is_known) return;
  scans.move_m2 = std::min(scans.move_m2, kBlindScanVariances * (wheels.move_m2 + kBlindScanFloor));
  scans.turn_rad2 =
      std::min(scans.turn_rad2, kBlindScanVariances * (wheels.turn_rad2 + kBlindScanFloor));
}

bool is_doubtful(AidFault fault) noexcept { return fault != AidFault::kNone && !drops_aid(fault); }

// Only the turn is measured three times.
bool outvote(const PathEstimate& wheels, const PathEstimate& gyro,
             const PathEstimate& scans) noexcept {
  if (!wheels.exists() || !gyro.exists() || !scans.exists()) return false;
  const float apart_rad = std::abs(wrap_angle(scans.turned_rad - gyro.turned_rad));
  return apart_rad > kLeastOutvotedRad + 3 * std::sqrt(gyro.spread.rad2) &&
         std::abs(wrap_angle(wheels.turned_rad - gyro.turned_rad)) < kOutvotingShare * apart_rad;
}

}  // namespace

float BoundedMean::add(Vec2 offset_m, Vec2 velocity_mps, float weighed_m, float bound_m) noexcept {
  const float weight = 1 / square(square(weighed_m + 1e-3F));
  if (!(weight > 0) || !offset_m.is_finite()) return 0;
  weight_ += weight;
  const float share = weight / weight_;
  offset_m_ += (offset_m - offset_m_) * share;
  velocity_mps_ += (velocity_mps - velocity_mps_) * share;
  bound_m_ += (bound_m - bound_m_) * share;
  return weight;
}

void BoundedMean::store(Prediction& prediction) const noexcept {
  if (weight_ > 0) prediction = {offset_m_, velocity_mps_, prediction.alt_m, bound_m_};
}

PathAids::PathAids() noexcept
    : fits_{PathFit(kWheelPrior), PathFit(kGyroPrior), PathFit(kScanPrior)} {}

PathStep PathAids::gyro_step(const Turn& turn, const PathStep& wheels) const noexcept {
  if (!turn.is_known) return {};
  PathStep step = wheels;
  const float dt_s = turn.dt_s;
  if (has_wheels_) {
    step.is_still = wheels.move_m.norm() + std::abs(wheels.turn_rad) < kRestingRate * dt_s;
  } else {
    step = {};
    step.is_known = true;
    step.dt_s = dt_s;
    step.velocity_mps = {turn.is_still ? 0.0F : 1.0F, 0};
    step.move_m = step.velocity_mps * dt_s;
    step.move_m2 = kSteadyM2PerS * dt_s;
    step.scale_walk = kSteadySpeedWalk * dt_s;
  }
  step.move_m = step.move_m * unit(0.5F * (turn.rad - step.turn_rad));
  step.turn_rad = turn.rad;
  step.turn_rad2 = kGyroRad2PerS * dt_s + kGyroRad2PerRad * std::abs(turn.rad);
  step.drift_span = dt_s;
  return step;
}

void PathAids::advance(Time time, const Preintegration& interval) noexcept {
  last_faults_ = interval.faults;
  faults_.raise(interval.faults);
  PathSteps wheels = wheels_.cut(time, steps_.has_poses());
  if (!has_wheels_ && (interval.sensors & kWheels) != 0) {
    has_wheels_ = true;
    forget_gyro();
  }
  const Turn turn = {interval.dt_s, interval.turn_rad, (interval.sensors & kGyro) != 0,
                     interval.is_still};
  fits_[kByGyro].advance({gyro_step(last_turn_, wheels.settled), gyro_step(turn, wheels.latest)});
  last_turn_ = turn;

  if (!steps_.has_turns()) wheels = {};
  PathSteps scans = scans_.cut(time, /*has_poses=*/true);
  limit_variances(scans.settled, wheels.settled);
  limit_variances(scans.latest, wheels.latest);
  fits_[kByWheels].advance(wheels);
  fits_[kByScans].advance(scans);
}

void PathAids::add(const FixStep& fix) noexcept {
  faults_ = last_faults_;
  for (PathFit& fit : fits_) fit.add(fix);
}

void PathAids::forget_gyro() noexcept {
  new (&fits_[kByGyro]) PathFit(kGyroPrior);  // A temporary would be large for a chip's stack.
}

AidFaults PathAids::faults(bool is_lost) const noexcept {
  AidFaults faults = is_lost ? faults_ : AidFaults();
  if (scans_.is_silent()) faults.raise(Aid::kScanner, AidFault::kSilent);
  if (is_lost && fits_[kByScans].filter().misfit_mps() > 0)
    faults.raise(Aid::kScanner, AidFault::kDiffersFromFixes);
  return faults;
}

// The matcher starts from the wheels and leaves them only on evidence, so where the two differ by
// more than their bounds, it is believed.
PathAids::Verdict PathAids::improve(Prediction& prediction, const Others& others) const noexcept {
  Verdict verdict;
  const PathEstimates all = {fits_[0].estimate(), fits_[1].estimate(), fits_[2].estimate()};
  const PathEstimate& scans = all[kByScans];
  if (outvote(all[kByWheels], all[kByGyro], scans))
    verdict.faults.raise(Aid::kScanner, AidFault::kContradictsAid);
  const bool has_scans = scans.exists() && !verdict.faults.any();
  const auto contradicts_scans = [&](Vec2 offset_m, float bound_m) {
    return has_scans && (offset_m - scans.offset_m).norm() > bound_m + scans.bound_m;
  };

  BoundedMean mean;
  if (has_scans) mean.add(scans.offset_m, scans.velocity_mps, scans.bound_m, scans.bound_m);
  for (const Path path : {kByWheels, kByGyro}) {
    const PathEstimate& own = all[path];
    if (!own.exists()) continue;
    float bound_m = own.bound_m;
    if (path == kByGyro && !has_wheels_) {
      // It is blind to a change of speed, so it gives way to an accelerometer that shows one.
      const bool senses_speed = (others.sensors & kAccelerometer) != 0;
      const float apart_m = senses_speed ? (own.offset_m - prediction.offset_m).norm() : 0;
      if (has_scans || apart_m > bound_m) continue;
      bound_m = std::max(square(bound_m) / std::sqrt(square(bound_m) - square(apart_m)),
                         others.unsensed_m);
    } else if (contradicts_scans(own.offset_m, bound_m)) {
      if (!verdict.faults.any()) verdict.faults.raise(kPathAids[path], AidFault::kContradictsAid);
      continue;
    }
    // The unaided bound holds whatever the sensors do, and so does any circle around its own.
    const bool may_be_wrong =
        is_doubtful(faults_[Aid::kWheels]) || is_doubtful(faults_[Aid::kGyro]);
    const float safe_m = others.unaided.bound_m + (own.offset_m - others.unaided.offset_m).norm();
    const float widened_m = may_be_wrong ? std::max(bound_m, safe_m) : bound_m;
    mean.add(own.offset_m, own.velocity_mps, has_scans ? widened_m : bound_m, widened_m);
  }
  if (mean.weight() == 0) return verdict;

  const bool has_bad_wheels = verdict.faults[Aid::kWheels] != AidFault::kNone;
  const float weight = has_bad_wheels || contradicts_scans(prediction.offset_m, prediction.bound_m)
                           ? 0
                           : mean.add(prediction.offset_m, prediction.velocity_mps,
                                      prediction.bound_m, prediction.bound_m);
  verdict.has_paths = true;
  verdict.leads = 2 * weight < mean.weight();
  mean.store(prediction);
  return verdict;
}

}  // namespace navmend::gnss
