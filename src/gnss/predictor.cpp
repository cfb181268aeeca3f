#include "navmend/gnss/detail/predictor.hpp"

#include <algorithm>
#include <new>

#include "navmend/gnss/detail/reception.hpp"

namespace navmend::gnss {
namespace {

constexpr Duration kTrialSpacing = std::chrono::milliseconds(900);
constexpr int kMostScores = 3;
constexpr int kMostAidedScores = 2;
constexpr float kDueShare = 0.95F;    // Stamps jitter around a horizon.
constexpr float kMissedShare = 1.3F;  // A trial whose horizon fell into a gap is not scored there.

// Heights are noisy and change slowly, and a climb seldom lasts.
constexpr float kClimbNoise = 0.1F;
constexpr float kClimbFadeS = 10;

constexpr float kVelocitySpanS = 0.1F;
constexpr float kComparedTrials = 100;
constexpr float kMostHarm = 1.05F;  // Dead reckoning that does worse in the trials is not used.
constexpr float kSensorLostS = 20;  // Then dead reckoning is learnt anew, with the sensors left.

constexpr float kRestingMps = 0.02F;
constexpr float kKeptSpeedShare = 0.7F;
constexpr float kCoastingSigmas = 3;
constexpr float kCoastingFadeS = 3;
constexpr float kLeastDrift = 0.015F;  // Of the way, however still the robot stood in trials.

float climb_s(float moving_s) noexcept { return kClimbFadeS * moving_s / (moving_s + kClimbFadeS); }

}  // namespace

Predictor::Predictor(const BridgeOptions& options) noexcept
    : method_(options.method),
      kalman_(method_ == FixMethod::kKalman
                  ? Kalman(options.process_noise, options.measurement_noise)
                  : Kalman(kClimbNoise, kClimbNoise)) {
  if (method_ == FixMethod::kAuto) model_.emplace<MotionBlend>();
  if (method_ == FixMethod::kPca) model_.emplace<WindowPca>(options.window, options.components);
  if (method_ == FixMethod::kIpca) model_.emplace<LaggedPca>(options.components);
}

void Predictor::push(const Odometry& odometry, Time settled) noexcept {
  buffer().push(odometry, settled);
  paths_.push(odometry);
}

void Predictor::forget_imu() noexcept {
  new (&reckoner_) Reckoner;
  new (&aid_) Aiding;
  start_.reckoning = {};
  for (Trial& trial : trials_) trial.start.reckoning = {};
  paths_.forget_gyro();
}

void Predictor::advance(Time time) noexcept {
  if (method_ != FixMethod::kAuto) return;
  if (!buffer().has_samples()) return paths_.advance(time, {});
  const Preintegration& interval = reckoner_.advance(time);
  paths_.advance(time, interval);
  const bool has_wheels =
      (interval.sensors & kWheels) != 0 && interval.faults[Aid::kWheels] == AidFault::kNone;
  if (interval.dt_s > 0) rolled_m_ = has_wheels ? rolled_m_ + std::abs(interval.wheel_m) : kInff;
  if (start_.reckoning.sensors() != 0) start_.reckoning.advance(interval);
  for (Trial& trial : trials_) {
    if (!trial.is_over() && trial.start.reckoning.sensors() != 0)
      trial.start.reckoning.advance(interval);
  }
}

void Predictor::add(FixStep step) noexcept {
  score_trials(step);
  if (method_ == FixMethod::kAuto) paths_.add(step);
  if (step.jumped || (step.changes_error && !step.after_gap)) {
    // A jump counts in the trials' errors, but not in the velocity.
    const Vec2 before_mps = start_.motion.heading * start_.motion.speed_mps;
    const Vec2 now_mps = step.doppler_mps.is_finite() ? step.doppler_mps : before_mps;
    step.move_m = (before_mps + now_mps) * (0.5F * step.dt_s);
  }
  estimator_.add(step);
  rolled_m_ = (interval().sensors & kWheels) != 0 ? 0 : kInff;
  predicted_m_ = kNoVec2;
  start_.time = step.time;
  start_.line = next_line(step);
  start_.motion = estimator_.motion();
  manoeuvres_.add(start_.motion.speed_mps, estimator_.mean_velocity_mps(), bounds_.usual_error_m(),
                  step.dt_s);
  start_.reckoning = next_reckoning(step);
  start_.scale = bounds_.scale();
  start_.aided_scale = aid_.bounds.scale();
  if (!step.starts_track() && step.time - last_trial_ >= kTrialSpacing) start_trial();
}

LinearMotion Predictor::next_line(const FixStep& step) noexcept {
  const float held_alt_m = std::isfinite(step.alt_m) ? step.alt_m : start_.line.alt_m;
  if (method_ == FixMethod::kHold || method_ == FixMethod::kLinear) {
    const bool moves = method_ == FixMethod::kLinear && !step.starts_track();
    return {{}, moves ? step.move_m / step.dt_s : Vec2{}, held_alt_m, 0};
  }
  if (auto* pca = std::get_if<WindowPca>(&model_)) {
    pca->add(step);
    return pca->recover().line;
  }
  kalman_.add(step);
  LinearMotion line = kalman_.line();
  if (auto* ipca = std::get_if<LaggedPca>(&model_)) {
    ipca->add(step);
    const LinearMotion horizontal = ipca->line();
    line.offset_m = horizontal.offset_m;
    line.velocity_mps = horizontal.velocity_mps;
  }
  return line;
}

Reckoning Predictor::next_reckoning(const FixStep& step) noexcept {
  if (method_ != FixMethod::kAuto || !buffer().has_samples()) return {};
  if (!estimator_.is_coasting()) reckoner_.correct(step, estimator_.uses_doppler());
  Reckoning reckoning = reckoner_.start();
  const SensorSet sensors = essential(reckoning.sensors());
  if (sensors == 0) return {};
  aid_.lacking_s = sensors == aid_.sensors ? 0 : aid_.lacking_s + std::min(step.dt_s, 1.0F);
  if (sensors != aid_.sensors) {
    if ((sensors & aid_.sensors) != aid_.sensors && aid_.lacking_s < kSensorLostS) {
      reckoning.mark_incomplete();
      return reckoning;
    }
    new (&aid_) Aiding;  // A temporary would be large for a chip's stack.
    aid_.sensors = sensors;
    for (Trial& trial : trials_) trial.start.reckoning = {};
  }
  return reckoning;
}

// Overlapping trials are highly correlated, so fewer run to the far horizons.
void Predictor::start_trial() noexcept {
  const auto is_over = [](const Trial& trial) { return trial.is_over(); };
  auto* const slot = std::find_if(trials_.begin(), trials_.end(), is_over);
  if (slot == trials_.end()) return;
  constexpr std::array<std::uint8_t, 4> kEnds = {4, 2, 3, 2};
  constexpr std::array<std::uint8_t, 4> kAidedEnds = {4, 1, 2, 1};
  const bool is_aided = start_.reckoning.sensors() != 0;
  *slot = {start_, {}, 0, (is_aided ? kAidedEnds : kEnds)[trials_started_++ % 4]};
  last_trial_ = start_.time;
}

// A chip has time for only a few scores in an epoch. The others wait for the next.
void Predictor::score_trials(const FixStep& step) noexcept {
  const int most_scores = start_.reckoning.sensors() != 0 ? kMostAidedScores : kMostScores;
  int scores_left =
      step.after_gap ? 1 : most_scores;  // The end of an outage needs a prediction too.
  for (Trial& trial : trials_) {
    if (step.starts_track()) trial.horizon = trial.end;
    if (!trial.is_over()) trial.travelled_m += step.move_m;
  }
  for (std::size_t horizon = 0; horizon < kHorizons; ++horizon) {
    for (Trial& trial : trials_) {
      if (trial.is_over() || trial.horizon != horizon) continue;
      const float age_s = seconds(step.time - trial.start.time);
      if (age_s < kDueShare * kHorizonsS[horizon]) continue;
      if (age_s < kMissedShare * kHorizonsS[horizon] + (step.after_gap ? 0 : step.dt_s)) {
        if (scores_left-- <= 0) continue;
        score(trial, age_s);
      }
      ++trial.horizon;
    }
  }
}

void Predictor::score(const Trial& trial, float age_s) noexcept {
  const Start& start = trial.start;
  auto* const blend = std::get_if<MotionBlend>(&model_);
  Vec2 unaided_m = blend != nullptr
                       ? blend->learn(trial.horizon, start.motion, age_s, trial.travelled_m)
                       : start.line.offset_m + start.line.velocity_mps * age_s;
  const float error_m = (trial.travelled_m - unaided_m).norm();
  bounds_.observe(trial.horizon, age_s, error_m, start.scale);
  errors_.add(trial.horizon, age_s, error_m);

  const Reckoning& reckoning = start.reckoning;
  if (reckoning.sensors() == 0 || !reckoning.is_complete() || interval().dt_s <= 0) return;
  if (reckoning.moving_s() < kDueShare * age_s)
    unaided_m = blend->predict_m(start.motion, reckoning.moving_s());
  const Vec2 aided_m =
      aid_.blend.learn(trial.horizon, reckoning, start.motion, unaided_m, trial.travelled_m);
  const float aided_error_m = (trial.travelled_m - aided_m).norm();
  aid_.bounds.observe(trial.horizon, age_s, aided_error_m, start.aided_scale);
  aid_.errors.add(trial.horizon, age_s, aided_error_m);
  follow(aid_.aided_mps, aided_error_m / age_s, 1, kComparedTrials);
  follow(aid_.unaided_mps, error_m / age_s, 1, kComparedTrials);
}

bool Predictor::keeps_moving(const FixStep& step) const noexcept {
  const float speed_mps = start_.motion.speed_mps;
  return !step.starts_track() && !step.after_gap && speed_mps > 2 * kUnderWayMps &&
         dot(step.move_m, start_.motion.heading) > kKeptSpeedShare * speed_mps * step.dt_s;
}

bool Predictor::aids_help() const noexcept {
  return aid_.aided_mps <= kMostHarm * aid_.unaided_mps;
}

AidFaults Predictor::aid_faults(bool is_lost) const noexcept {
  AidFaults faults = reckoner_.faults();
  if (is_lost) faults.raise(start_.reckoning.faults());
  // The reckoner holds the twist against the course, which says nothing of a path that fits.
  if (paths_.do_wheels_fit()) faults.set(Aid::kWheels, interval().faults[Aid::kWheels]);
  faults.raise(paths_.faults(is_lost));
  if (!is_lost) return faults;
  faults.raise(verdict_.faults);
  if (verdict_.leads) return faults;
  for (const Aid aid : kFixAids) {
    if (!aids_help() && (aid_.sensors & bit_of(aid)) != 0) faults.raise(aid, AidFault::kNoHelp);
  }
  return faults;
}

/// The room for manoeuvres that neither the trials nor these sensors would show.
float Predictor::untried_m(float age_s, SensorSet sensors) const noexcept {
  float room_m = (sensors & (kTurnRate | kCompass)) != 0 ? 0 : manoeuvres_.first_turn_m(age_s);
  if ((sensors & kWheels) != 0) return room_m;
  room_m = std::max(room_m, manoeuvres_.first_stop_m(age_s));
  return std::max(room_m,
                  std::min(manoeuvres_.setting_off_m(age_s), (1 + kUntriedScaleError) * rolled_m_));
}

Prediction Predictor::predict(Time time) const noexcept {
  const float age_s = seconds(time - start_.time);
  const LinearMotion& line = start_.line;
  Prediction prediction = {
      line.offset_m + line.velocity_mps * age_s, line.velocity_mps,
      line.alt_m + line.climb_mps * (method_ == FixMethod::kKalman ? age_s : climb_s(age_s)),
      bounds_.bound_m(age_s, start_.scale)};
  const auto* blend = std::get_if<MotionBlend>(&model_);
  if (blend == nullptr) {
    prediction.bound_m = std::max(prediction.bound_m, untried_m(age_s, 0));
    return prediction;
  }
  prediction.offset_m = blend->predict_m(start_.motion, age_s);
  if (estimator_.is_coasting()) {  // The acceleration is uncertain too, which adds as much again.
    const float span_s = age_s * (1 + age_s / (age_s + kCoastingFadeS));
    prediction.bound_m = combined_m(
        prediction.bound_m, kCoastingSigmas * std::sqrt(start_.motion.coasting_m2ps2) * span_s);
  }
  const Reckoning& reckoning = start_.reckoning;
  PathAids::Others others = {prediction, reckoning.sensors(), untried_m(age_s, kTurnRate)};
  others.unaided.bound_m = std::max(prediction.bound_m, untried_m(age_s, 0));
  if (reckoning.sensors() != 0 && !reckoning.faults().has(AidFault::kContradictsFixes)) {
    aid(prediction, *blend, age_s);
  } else {
    const Vec2 later_m = blend->predict_m(start_.motion, age_s + kVelocitySpanS);
    prediction.velocity_mps = (later_m - prediction.offset_m) / kVelocitySpanS;
    prediction.bound_m = others.unaided.bound_m;
  }
  verdict_ = paths_.improve(prediction, others);
  // The weights go on changing at rest, which must not move the estimate.
  if (interval().is_still && prediction.velocity_mps.norm() < kRestingMps &&
      predicted_m_.is_finite()) {
    prediction.bound_m += (prediction.offset_m - predicted_m_).norm();
    prediction.offset_m = predicted_m_;
  }
  predicted_m_ = verdict_.has_paths ? prediction.offset_m : kNoVec2;
  return prediction;
}

/// Takes the prediction from fixes alone, and improves it by dead reckoning.
void Predictor::aid(Prediction& prediction, const MotionBlend& blend, float age_s) const noexcept {
  const Reckoning& reckoning = start_.reckoning;
  const Prediction unaided = prediction;
  const bool helps = aids_help();
  const float moving_s = helps ? reckoning.moving_s() : age_s;
  const Vec2 unaided_m =
      moving_s < kDueShare * age_s ? blend.predict_m(start_.motion, moving_s) : unaided.offset_m;
  const auto [offset_m, beyond_trials_m] =
      aid_.blend.predict(reckoning, start_.motion, unaided_m, age_s, !helps);
  prediction.offset_m = offset_m;
  prediction.velocity_mps =
      helps || beyond_trials_m > unaided.bound_m ? reckoning.velocity_mps() : offset_m / age_s;
  prediction.alt_m = start_.line.alt_m + start_.line.climb_mps * climb_s(moving_s);

  const bool is_calibrated = reckoning.is_complete() && aid_.bounds.is_calibrated();
  if (helps && is_calibrated) prediction.bound_m = aid_.bounds.bound_m(age_s, start_.aided_scale);
  const float drift_m = (kLeastDrift + std::sqrt(reckoning.heading_rad2())) * offset_m.norm();
  prediction.bound_m =
      std::max({prediction.bound_m + beyond_trials_m, drift_m,
                is_calibrated ? untried_m(moving_s, reckoning.sensors()) : untried_m(age_s, 0)});
  // The unaided bound holds whatever the sensors do, and so does any circle around its own.
  if (reckoning.is_suspect()) {
    prediction.bound_m =
        std::max(prediction.bound_m, std::max(unaided.bound_m, untried_m(age_s, 0)) +
                                         (offset_m - unaided.offset_m).norm());
  }
}

}  // namespace navmend::gnss
