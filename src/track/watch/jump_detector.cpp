#include "track/watch/jump_detector.hpp"

#include <algorithm>

namespace navmend::track {
namespace {

constexpr int kLeastEpochs = 3;     // Of history, before a residual means anything.
constexpr int kEpochsOfAJump = 2;   // Out and back, or smeared by interpolation.
constexpr int kEpochsOfNoise = 3;   // Above the noise limit, after those.
constexpr int kLongestEvent = 300;  // Noise that lasts longer is the new normal.

}  // namespace

FaultDecision JumpDetector::judge(const PoseDelta& delta) {
  p99_residual_m_ = baseline_.p99_residual_m();
  FaultDecision decision;
  if (epochs_ >= kLeastEpochs) {
    const double residual = residual_m(delta);
    const double limit_m = jump_limit_m();
    decision =
        event_ ? follow_event(delta, residual, limit_m) : look_for_event(delta, residual, limit_m);
    decision.residual_m = residual;
    decision.limit_m = limit_m;
  }

  const bool corrects_two = decision.correction && decision.correction->from != delta.from;
  const Point stride =
      decision.correction
          ? decision.correction->move / (delta.periods + (corrects_two ? last_.periods : 0))
          : delta.stride();
  strides_ = {stride, corrects_two ? stride : strides_[0]};
  stride_before_last_ = last_.stride();
  epochs_ = std::min(epochs_ + 1, 8);
  pace_ += (stride - pace_) / epochs_;
  last_ = delta;
  return decision;
}

void JumpDetector::interrupt(std::optional<Time> end) {
  if (event_) close(end || event_->alarm.kind == AlarmKind::kJump);
  is_suspect_ = false;
  residuals_m_ = {};
  epochs_ = 0;
}

std::optional<Alarm> JumpDetector::hand_over() {
  const std::optional<Event> event = std::exchange(event_, std::nullopt);
  interrupt(std::nullopt);
  return event ? std::optional(event->alarm) : std::nullopt;
}

double JumpDetector::residual_m(const PoseDelta& delta) const {
  const Point steady = strides_[0] * delta.periods;
  const Point speeding = steady + (strides_[0] - strides_[1]) * delta.periods;
  const double least_m = std::min({(delta.move - delta.expected).norm(),
                                   (delta.move - steady).norm(), (delta.move - speeding).norm()});
  return delta.periods <= 1 ? least_m : least_m / (delta.periods * std::sqrt(delta.periods));
}

// Braking and speeding up act along the way, and steering comes with a change of yaw rate. Poses as
// clean as a simulator's say nothing of how sharply a robot may swerve, so there any way will do.
bool JumpDetector::could_be_manoeuvre(const PoseDelta& delta, double limit_m) const {
  constexpr double kCleanM = 3e-4;
  constexpr double kEngineShare = 0.5;  // Of the brakes' force.
  constexpr double kBriskLimits = 1.5;
  const double most_m =
      options_.max_braking_mps2 * square(period_s_) * std::max(1.0, delta.periods);
  const Point change = delta.stride() - strides_[0];
  const double slack_m = 0.8 * p99_residual_m_;
  if (change.norm() > most_m + slack_m) return false;
  const bool stands = strides_[0].norm() <= slack_m;
  const bool halts = delta.stride().norm() < strides_[0].norm() / 2 &&
                     delta.stride().dot(strides_[0].normalized()) > -slack_m;
  if (halts || p99_residual_m_ < kCleanM || (stands && !std::isfinite(delta.yaw_rad))) return true;

  const Point way = stands ? Point(std::cos(delta.yaw_rad), std::sin(delta.yaw_rad), 0)
                           : strides_[0].normalized();
  const double along_m = change.dot(way);
  const double steer_rad =
      std::abs(delta.turn_rad / delta.periods) + std::abs(last_.turn_rad / last_.periods);
  const double steered_m = std::isfinite(steer_rad) ? strides_[0].norm() * steer_rad : 0;
  const bool brakes = along_m < 0 && -along_m <= strides_[0].norm() + slack_m;
  // Any braking is allowed, since the training drive may have had no emergency stop. It did show
  // how hard the robot accelerates, so with a model that is limited.
  const double habit_m = baseline_.is_trained && !stands ? kBriskLimits * limit_m : kInf;
  return (brakes || std::abs(along_m) <= std::min(kEngineShare * most_m, habit_m)) &&
         (change - along_m * way).norm() <= slack_m + steered_m;
}

// Noise undoes each change of speed in the next epoch, which driving does not.
bool JumpDetector::zigzags(const PoseDelta& delta) const {
  return (delta.stride() - last_.stride()).dot(last_.stride() - stride_before_last_) < 0;
}

/// What residuals are normalised by: a mix of the run's 99th percentile and their recent mean.
double JumpDetector::unit_m() const {
  return 0.8 * p99_residual_m_ + 1.1 * baseline_.recent_residual_m + options_.min_jump_m / 10;
}

/// Until the robot has driven for a while, only jumps larger than any usual correction count.
double JumpDetector::least_size_m() const {
  constexpr double kGrossM = 0.3;
  constexpr double kUntrainedWarmUpEpochs = 700;
  const double epochs = baseline_.is_trained ? Baseline::kWarmUpEpochs : kUntrainedWarmUpEpochs;
  const double warm_up_left =
      std::max(0.0, 1 - static_cast<double>(baseline_.moving_epochs) / epochs);
  const double braking_m = options_.max_braking_mps2 * square(period_s_);
  return std::max(options_.min_jump_m, square(warm_up_left) * (kGrossM + braking_m + 3 * unit_m()));
}

double JumpDetector::jump_limit_m() const {
  const double usual_score = baseline_.is_trained ? 2.8 : 3.1;
  const double score = baseline_.jumps.threshold(options_.false_alarms_per_hour, usual_score);
  return std::max(score * unit_m(), least_size_m());
}

double JumpDetector::noise_limit_m() const {
  const double usual_score = baseline_.is_trained ? 0.9 : 1.2;
  const double score = baseline_.scatter.threshold(options_.false_alarms_per_hour, usual_score);
  return std::max(score * unit_m(), least_size_m() / 2);
}

FaultDecision JumpDetector::look_for_event(const PoseDelta& delta, double residual,
                                           double limit_m) {
  // After a manoeuvre the new speed stays. After a jump the old one is back.
  if (std::exchange(is_suspect_, false)) {
    const Point change = strides_[0] - strides_[1];
    if ((delta.stride() - strides_[0]).dot(change) < -0.6 * change.squaredNorm()) {
      FaultDecision decision = open(AlarmKind::kJump, last_.move - last_.expected);
      decision.correction = {last_.from, strides_[1] * (last_.periods + delta.periods)};
      return decision;
    }
  }

  const bool is_manoeuvre = could_be_manoeuvre(delta, limit_m);
  std::copy_backward(residuals_m_.begin(), residuals_m_.end() - 1, residuals_m_.end());
  residuals_m_[0] = !zigzags(delta) && residual > noise_limit_m() ? 0 : residual;
  auto sorted_m = residuals_m_;
  std::sort(sorted_m.begin(), sorted_m.end());
  const double scatter_m = sorted_m[sorted_m.size() / 2];

  const bool jumps = residual > limit_m;
  const bool scatters = scatter_m > noise_limit_m();
  const bool is_fault = (jumps && !is_manoeuvre) || scatters;
  is_suspect_ = jumps && is_manoeuvre;
  FaultDecision decision;
  if (is_fault) {
    decision = scatters ? open(AlarmKind::kNoise, Point(scatter_m / 2, 0, 0))
                        : open(AlarmKind::kJump, delta.move - delta.expected);
    if (!scatters) decision.correction = {delta.from, delta.expected};
  }
  if (!is_fault || options_.trusts_poses) {
    learn(delta, residual, limit_m, scatter_m);
  } else {
    // It may be a real fault, so its size must not count. But left out, it would lower the ranks of
    // the smaller ones, and with them the threshold.
    Peaks& peaks = scatters ? baseline_.scatter : baseline_.jumps;
    peaks.observe(peaks.recurring(options_.false_alarms_per_hour), delta.periods * period_s_);
  }
  return decision;
}

void JumpDetector::learn(const PoseDelta& delta, double residual, double limit_m,
                         double scatter_m) {
  constexpr double kRecentEpochs = 20;
  const double unit = unit_m();
  // Residuals at rest are small, and would make the thresholds too tight for driving.
  if (pace_.norm() > baseline_.recent_residual_m / 2 + kTinyM && !delta.repeats()) {
    // Clipped, so that a fault that was missed does not hide the next one.
    baseline_.observe_residual(std::min(residual, std::max(1.3 * p99_residual_m_, least_size_m())));
    if (baseline_.moving_epochs > Baseline::kWarmUpEpochs / 2) {
      const double epoch_s = delta.periods * period_s_;
      baseline_.jumps.observe(is_suspect_ && !options_.trusts_poses ? 0 : residual / unit, epoch_s);
      baseline_.scatter.observe(scatter_m / unit, epoch_s);
    }
  }
  baseline_.recent_residual_m +=
      (std::min(residual, limit_m) - baseline_.recent_residual_m) / kRecentEpochs;
}

FaultDecision JumpDetector::open(AlarmKind kind, const Point& offset) {
  event_ = {alarms_.raise(kind, offset.norm()), std::min(noise_limit_m(), jump_limit_m()), offset};
  event_->noise_m = offset.norm();
  event_->last_loud = alarms_.now();
  is_suspect_ = false;
  residuals_m_ = {};
  return FaultDecision::fault();
}

FaultDecision JumpDetector::follow_event(const PoseDelta& delta, double residual, double limit_m) {
  Event& event = *event_;
  FaultDecision decision = FaultDecision::fault();
  const bool is_noise = event.alarm.kind == AlarmKind::kNoise;
  const bool is_loud = zigzags(delta) && residual > (is_noise ? event.loud_m / 1.5 : event.loud_m);
  event.quiet_epochs = is_loud ? 0 : event.quiet_epochs + 1;

  if (++event.epochs < kEpochsOfAJump && !is_noise) {
    if (residual > limit_m) {
      // The same move again is a new speed after all, which the forecast should follow.
      const bool goes_on = (delta.stride() - last_.stride()).norm() < residual / 2;
      decision.correction = goes_on ? FaultDecision::Correction{last_.from, last_.move + delta.move}
                                    : FaultDecision::Correction{delta.from, delta.expected};
      event.offset += delta.move - delta.expected;
      event.last_loud = alarms_.now();
      event.alarm.size_m = std::max(event.alarm.size_m, event.offset.norm());
    }
    return decision;
  }

  // The third difference of white noise has 20 times its variance.
  event.jerk_squares += (delta.stride() - 2 * last_.stride() + stride_before_last_).squaredNorm();
  if (is_loud) {
    event.last_loud = alarms_.now();
    event.noise_m = std::sqrt(event.jerk_squares / (20 * event.epochs));
    if (++event.loud_epochs >= kEpochsOfNoise) event.alarm.kind = AlarmKind::kNoise;
  }
  if (event.epochs >= kLongestEvent) {
    baseline_.forget_residuals();
    baseline_.recent_residual_m = 2 * event.noise_m;
  }
  const bool is_over = event.quiet_epochs >= (is_noise ? 10 : 5);
  if (is_over || event.epochs >= kLongestEvent) close(is_over);
  return decision;
}

void JumpDetector::close(bool is_over) {
  if (event_->alarm.kind == AlarmKind::kNoise) event_->alarm.size_m = event_->noise_m;
  alarms_.settle(event_->alarm, is_over ? std::optional(event_->last_loud) : std::nullopt);
  event_.reset();
}

}  // namespace navmend::track
