#include "navmend/gnss/predictor.hpp"

#include <algorithm>
#include <new>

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
constexpr float kVerdictTrials = 100;
constexpr float kMostHarm = 1.05F;  // Dead reckoning that does worse in the trials is not used.
constexpr float kSensorLostS = 20;  // Then dead reckoning is learnt anew, with the sensors left.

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

void Predictor::advance(Time time) noexcept {
  if (method_ != FixMethod::kAuto || !tape().has_samples()) return;
  const Leg& leg = reckoner_.advance(time);
  if (start_.reckoning.sensors() != 0) start_.reckoning.advance(leg);
  for (Trial& trial : trials_) {
    if (!trial.is_over() && trial.start.reckoning.sensors() != 0)
      trial.start.reckoning.advance(leg);
  }
}

void Predictor::add(Step step) noexcept {
  score_trials(step);
  if (step.jumped) {
    // The bounds must know of jumps, but no velocity may be drawn from one.
    const Vec2 before_mps = start_.motion.heading * start_.motion.speed_mps;
    const Vec2 now_mps = step.doppler_mps.is_finite() ? step.doppler_mps : before_mps;
    step.move_m = (before_mps + now_mps) * (0.5F * step.dt_s);
  }
  tracker_.add(step);
  start_.time = step.time;
  start_.line = next_line(step);
  start_.motion = tracker_.motion();
  start_.reckoning = next_reckoning(step);
  start_.scale = bounds_.scale();
  start_.aided_scale = aid_.bounds.scale();
  if (!step.starts_track() && step.time - last_trial_ >= kTrialSpacing) start_trial();
}

Line Predictor::next_line(const Step& step) noexcept {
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
  Line line = kalman_.line();
  if (auto* ipca = std::get_if<LaggedPca>(&model_)) {
    ipca->add(step);
    const Line horizontal = ipca->line();
    line.offset_m = horizontal.offset_m;
    line.velocity_mps = horizontal.velocity_mps;
  }
  return line;
}

Reckoning Predictor::next_reckoning(const Step& step) noexcept {
  if (method_ != FixMethod::kAuto || !tape().has_samples()) return {};
  reckoner_.correct(step, tracker_.uses_doppler());
  const Reckoning reckoning = reckoner_.start();
  // Beside a gyro a compass changes little, so its coming and going leaves what was learnt.
  const SensorSet sensors =
      reckoning.sensors() & ~((reckoning.sensors() & kGyro) != 0 ? kCompass : 0);
  if (sensors == 0) return {};
  aid_.lacking_s = sensors == aid_.sensors ? 0 : aid_.lacking_s + std::min(step.dt_s, 1.0F);
  if (sensors != aid_.sensors) {
    if ((sensors & aid_.sensors) != aid_.sensors && aid_.lacking_s < kSensorLostS) return {};
    new (&aid_) Aid;  // A temporary would be large for a chip's stack.
    aid_.sensors = sensors;
    for (Trial& trial : trials_) trial.start.reckoning = {};
  }
  return reckoning;
}

// Overlapping trials tell much the same, so fewer run to the far horizons.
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
void Predictor::score_trials(const Step& step) noexcept {
  const int most_scores = start_.reckoning.sensors() != 0 ? kMostAidedScores : kMostScores;
  int scores_left = step.after_gap ? 1 : most_scores;  // The end of an outage costs a guess.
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

  const Reckoning& reckoning = start.reckoning;
  if (reckoning.sensors() == 0 || !reckoning.is_whole() || leg().dt_s <= 0) return;
  if (reckoning.moving_s() < kDueShare * age_s)
    unaided_m = blend->predict_m(start.motion, reckoning.moving_s());
  const Vec2 aided_m =
      aid_.blend.learn(trial.horizon, reckoning, start.motion, unaided_m, trial.travelled_m);
  const float aided_error_m = (trial.travelled_m - aided_m).norm();
  aid_.bounds.observe(trial.horizon, age_s, aided_error_m, start.aided_scale);
  follow(aid_.aided_mps, aided_error_m / age_s, 1, kVerdictTrials);
  follow(aid_.unaided_mps, error_m / age_s, 1, kVerdictTrials);
}

Guess Predictor::guess(Time time) const noexcept {
  const float age_s = seconds(time - start_.time);
  const Reckoning& reckoning = start_.reckoning;
  const bool is_aided = reckoning.sensors() != 0 && aid_.aided_mps <= kMostHarm * aid_.unaided_mps;
  const float moving_s = is_aided ? reckoning.moving_s() : age_s;
  const Line& line = start_.line;
  const float climb_s =
      method_ == FixMethod::kKalman ? age_s : kClimbFadeS * moving_s / (moving_s + kClimbFadeS);
  const bool has_aided_bound = is_aided && reckoning.is_whole() && aid_.bounds.is_calibrated();
  Guess guess = {line.offset_m + line.velocity_mps * age_s, line.velocity_mps,
                 line.alt_m + line.climb_mps * climb_s,
                 has_aided_bound ? aid_.bounds.bound_m(age_s, start_.aided_scale)
                                 : bounds_.bound_m(age_s, start_.scale)};
  const auto* blend = std::get_if<MotionBlend>(&model_);
  if (blend == nullptr) return guess;

  guess.offset_m = blend->predict_m(start_.motion, moving_s);
  if (is_aided) {
    guess.offset_m = aid_.blend.predict_m(reckoning, start_.motion, guess.offset_m);
    guess.velocity_mps = reckoning.velocity_mps();
  } else {
    const Vec2 later_m = blend->predict_m(start_.motion, age_s + kVelocitySpanS);
    guess.velocity_mps = (later_m - guess.offset_m) / kVelocitySpanS;
  }
  return guess;
}

}  // namespace navmend::gnss
