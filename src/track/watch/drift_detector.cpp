#include "track/watch/drift_detector.hpp"

#include <algorithm>

namespace navmend::track {
namespace {

/// A fast drift shows over the short span first, a slow one only over the long.
constexpr std::array<std::size_t, 4> kDriftSpans = {12, 25, 50, Baseline::kDriftEpochs};

/// The calibration learns from sums of this many epochs, in which the sensors' noise is small.
constexpr std::size_t kCalibrationSpan = 10;
constexpr std::int64_t kCalibratedEpochs = 20;
constexpr int kLongestDrift = 1200;  // Epochs. After that the wheels are taken to have changed.

constexpr double kLeastUntrainedDriftM = 0.05;  // A sound particle filter wanders so far.
constexpr double kSlip = 0.015;  // Of the way and of the turns, for wheels on a good floor.

double size_of(AlarmKind kind, const Eigen::Vector3d& gap) {
  return kind == AlarmKind::kHeading ? std::abs(gap.z()) : gap.head<2>().norm();
}

}  // namespace

void DriftDetector::judge(const PoseDelta& delta) {
  constexpr std::size_t kMostWaiting = 50;
  while (!waiting_.empty() && (!wheels_.lags(waiting_[0].time) || waiting_.size() > kMostWaiting)) {
    if (const std::optional<Pose2> way = wheels_.way(waiting_[0].from, waiting_[0].time)) {
      recent_.push_front(compare(waiting_[0], *way));
      has_compared_ = true;
      has_yaw_ = std::isfinite(waiting_[0].turn_rad);
      assess();
    }
    waiting_.pop_front();
  }
  waiting_.push_back(delta);
}

void DriftDetector::interrupt(std::optional<Time> end) {
  if (event_) close(end);
  waiting_.clear();
  recent_.clear();
}

DriftDetector::Comparison DriftDetector::compare(const PoseDelta& delta,
                                                 const Pose2& wheel_way) const {
  const bool has_yaw = std::isfinite(delta.turn_rad);
  const bool compares_turns = has_yaw && wheels_.knows_turns();
  const Pose2 heading{0, 0, has_yaw ? delta.yaw_rad - delta.turn_rad / 2 : 0};
  const Pose2 move =
      has_yaw ? Pose2{delta.move.x(), delta.move.y(), 0} : Pose2{delta.move.norm(), 0, 0};
  const Pose2 seen = heading.inverse() * move;
  const Pose2 way = has_yaw ? wheel_way : Pose2{wheel_way.distance_m(), 0, 0};

  Comparison made;
  // A turn swings a sensor that sits off the axle. Without a yaw, noise lengthens every move.
  made.features << way.x_m, way.y_m,
      has_yaw ? Baseline::kWheelLeverM * (compares_turns ? way.yaw_rad : delta.turn_rad)
              : baseline_.recent_residual_m;
  made.pose << move.x_m, move.y_m, compares_turns ? delta.turn_rad : 0;
  made.raw << seen.x_m - way.x_m, seen.y_m - way.y_m,
      compares_turns ? delta.turn_rad - way.yaw_rad : 0;
  Eigen::Vector3d bias;
  baseline_.wheels.predict(made.features.data(), bias.data());
  const Eigen::Vector3d left = made.raw - bias;
  const Pose2 in_frame = heading * Pose2{left.x(), left.y(), 0};
  made.gap << in_frame.x_m, in_frame.y_m, compares_turns ? left.z() : 0;
  made.way_m = way.distance_m();
  made.turn_rad = std::abs(way.yaw_rad);
  made.duration_s = to_seconds(delta.time - delta.from);
  made.repeats = delta.repeats();
  return made;
}

// Two clocks are never quite in step. A skew between them opens a gap of that time, times the
// change of speed over the epochs. Whichever sensor is ahead shows that change first.
Eigen::Vector3d DriftDetector::beyond_skew(const Eigen::Vector3d& gap, std::size_t epochs) const {
  constexpr double kMostSkewS = 0.6;
  constexpr std::size_t kSpeedEpochs = 3;
  const auto speed_from = [&](std::size_t first, bool by_wheels) {
    Eigen::Vector3d sum = Eigen::Vector3d::Zero();
    double duration_s = 0;
    for (std::size_t i = first; i < std::min(first + kSpeedEpochs, recent_.size()); ++i) {
      sum += by_wheels ? Eigen::Vector3d(recent_[i].pose - recent_[i].gap) : recent_[i].pose;
      duration_s += recent_[i].duration_s;
    }
    return Eigen::Vector3d(sum / duration_s);
  };
  const auto shortened = [&](const auto& part, const auto& change) {
    const double skew_s = part.dot(change) / (change.squaredNorm() + 1e-12);
    return (part - std::clamp(skew_s, -kMostSkewS, kMostSkewS) * change).norm();
  };
  Eigen::Vector3d least(kInf, 0, kInf);
  for (const bool by_wheels : {false, true}) {
    const Eigen::Vector3d change = speed_from(0, by_wheels) - speed_from(epochs - 1, by_wheels);
    least.x() = std::min(least.x(), shortened(gap.head<2>(), change.head<2>()));
    least.z() = std::min(least.z(), shortened(gap.tail<1>(), change.tail<1>()));
  }
  return least;
}

// A drift is spread over the epochs. What a few of them hold is a wheel that skidded, a lost
// message or a localizer's correction.
Eigen::Vector3d DriftDetector::beyond_burst(const Eigen::Vector3d& gap, std::size_t epochs) const {
  constexpr std::size_t kBurstEpochs = 4;
  Eigen::Vector3d least(gap.head<2>().norm(), 0, std::abs(gap.z()));
  Eigen::Vector3d rest = gap;
  for (std::size_t i = 0; i < epochs; ++i) {
    rest -= recent_[i].gap;
    if (i >= kBurstEpochs) rest += recent_[i - kBurstEpochs].gap;
    least = least.cwiseMin(Eigen::Vector3d(rest.head<2>().norm(), 0, std::abs(rest.z())));
  }
  return least * epochs / std::max<double>(epochs - std::min(epochs, kBurstEpochs), kBurstEpochs);
}

double DriftDetector::noise_m() const {
  return std::max(baseline_.p99_residual_m(), options_.min_jump_m);
}

DriftDetector::Scores DriftDetector::score() const {
  constexpr double kLostS = 0.04;  // Of driving, when an odometry message is lost or late.
  constexpr double kYawNoiseRad = radians(2);
  const double unknown_lever_m = Baseline::kWheelLeverM / square(1 + baseline_.wheel_turn_rad);
  Scores scores;
  double way_m = 0;
  double turn_rad = 0;
  double duration_s = 0;
  std::size_t epochs = 0;
  for (const std::size_t span : kDriftSpans) {
    for (; epochs < std::min(span, recent_.size()); ++epochs) {
      scores.gap += recent_[epochs].gap;
      way_m += recent_[epochs].way_m;
      turn_rad += recent_[epochs].turn_rad;
      duration_s += recent_[epochs].duration_s;
    }
    const Eigen::Vector3d gap =
        beyond_skew(scores.gap, epochs).cwiseMin(beyond_burst(scores.gap, epochs));
    // The noise of a way cancels from epoch to epoch; that of its length adds up.
    const double scatter_m = noise_m() * (has_yaw_ ? 1 : std::sqrt(static_cast<double>(epochs)));
    const double share = kSlip + kLostS / duration_s;
    scores.unit_m = scatter_m + share * way_m + unknown_lever_m * turn_rad;
    scores.drift = std::max(scores.drift, gap.x() / scores.unit_m);
    scores.yaw = std::max(scores.yaw, gap.z() / (kYawNoiseRad + share * turn_rad));
  }
  return scores;
}

// Without training, the peaks never learn of wheels that are often far off, since each time is an
// alarm. The common scores show such wheels, and their worst grow faster than those.
double DriftDetector::threshold(const Peaks& peaks, const Calibrator& scores) const {
  constexpr double kUsualScore = 2;
  constexpr double kGoodQuartile = 0.45;  // Good wheels stay under it three quarters of the time.
  const double poorness = baseline_.is_trained ? 0 : scores.quantile(0.75F) / kGoodQuartile;
  return peaks.threshold(options_.false_alarms_per_hour,
                         kUsualScore * std::max(1.0, square(poorness)));
}

void DriftDetector::assess() {
  if (event_) return follow_event();
  const Scores scores = score();
  const double drift_threshold = threshold(baseline_.drifts, scores_[0]);
  const double least_m = baseline_.is_trained ? 0 : kLeastUntrainedDriftM;
  const bool drifts = scores.drift > drift_threshold && scores.gap.head<2>().norm() > least_m;
  const bool turns = scores.yaw > threshold(baseline_.yaw_drifts, scores_[1]);
  const bool moves = recent_[0].way_m > 0 || recent_[0].turn_rad > 0;
  if (moves && baseline_.wheel_epochs > kCalibratedEpochs) {
    scores_[0].observe(static_cast<float>(scores.drift));
    scores_[1].observe(static_cast<float>(scores.yaw));
  }
  if (moves && baseline_.knows_wheels() && recent_.size() >= Baseline::kDriftEpochs) {
    least_drift_m_ = std::max(drift_threshold * scores.unit_m, least_m);
  }
  if ((drifts || turns) && baseline_.knows_wheels() && !options_.trusts_poses) {
    AlarmKind kind = turns ? AlarmKind::kHeading : AlarmKind::kDrift;
    if (recent_[0].repeats && recent_[0].way_m > 0) kind = AlarmKind::kFreeze;
    event_ = {alarms_.raise(kind, size_of(kind, scores.gap)), scores.gap};
    return;
  }
  if (baseline_.wheel_epochs > kCalibratedEpochs + Baseline::kDriftEpochs) {
    recent_[0].scores = {scores.drift, scores.yaw};
  }
  if (recent_.size() >= Baseline::kDriftEpochs + kCalibrationSpan) calibrate();
}

void DriftDetector::suppress() {
  skip();
  if (event_ || !has_compared_) return;
  recent_.clear();
  event_ = {{0, {}, AlarmKind::kDrift}, Eigen::Vector3d::Zero()};
}

// An event is over once the robot drives and the gap grows at under a quarter of its fastest rate,
// or no faster than slip explains.
void DriftDetector::follow_event() {
  constexpr std::size_t kRateEpochs = 25;
  Event& event = *event_;
  event.gap += recent_[0].gap;
  if (recent_.size() > kRateEpochs) recent_.resize(kRateEpochs);
  Eigen::Vector3d lately = Eigen::Vector3d::Zero();
  double way_m = 0;
  double duration_s = 0;
  for (const Comparison& delta : recent_) {
    duration_s += delta.duration_s;
    lately += delta.gap;
    way_m += delta.way_m;
  }
  const double rate = size_of(event.alarm.kind, lately);
  event.fastest = std::max(event.fastest, rate);
  const double slip_m = event.alarm.number == 0 ? 2 * (noise_m() + kSlip * way_m) : 0;
  const bool is_over = recent_.size() == kRateEpochs && way_m > 2 * noise_m() &&
                       rate <= std::max(event.fastest / 4, slip_m);
  if (recent_[0].way_m > 0 && ++event.epochs >= kLongestDrift) baseline_.forget_wheels();
  if (is_over) {
    // The rate has fallen to a quarter once three quarters of these epochs came after the drift.
    close(alarms_.now() - from_seconds(0.75 * duration_s));
  } else if (event.epochs >= kLongestDrift) {
    close(std::nullopt);
  }
}

// From the oldest epochs, which no drift that is still to be found has touched. Otherwise a drift
// would raise its own threshold.
void DriftDetector::calibrate() {
  constexpr double kMemoryEpochs = 3000;
  constexpr double kPenalty = 1e-3;  // In square metres: a few centimetres of driving.
  Features features = Features::Zero();
  Eigen::Vector3d raw = Eigen::Vector3d::Zero();
  std::for_each(recent_.end() - kCalibrationSpan, recent_.end(), [&](const Comparison& delta) {
    features += delta.features;
    raw += delta.raw;
  });
  const Comparison oldest = recent_.back();
  recent_.pop_back();
  if (oldest.way_m == 0 && oldest.turn_rad == 0) return;

  baseline_.drifts.observe(oldest.scores[0], oldest.duration_s);
  baseline_.yaw_drifts.observe(oldest.scores[1], oldest.duration_s);
  Eigen::Vector3d expected;
  baseline_.wheels.predict(features.data(), expected.data());
  const double usual_m =
      options_.min_jump_m + baseline_.p99_residual_m() + 0.02 * features.head<2>().norm();
  baseline_.wheels.add(features.data(), raw.data(),
                       usual_m / (usual_m + (raw - expected).head<2>().norm()));
  baseline_.wheels.solve(kPenalty);
  baseline_.wheels.forget(1 - 1 / kMemoryEpochs);
  baseline_.wheel_turn_rad += oldest.turn_rad;
  if (oldest.way_m > baseline_.recent_residual_m / 10) ++baseline_.wheel_epochs;
}

void DriftDetector::close(std::optional<Time> end) {
  event_->alarm.size_m = std::max(event_->alarm.size_m, size_of(event_->alarm.kind, event_->gap));
  if (event_->alarm.number > 0) alarms_.settle(event_->alarm, end);
  event_.reset();
  recent_.clear();
}

}  // namespace navmend::track
