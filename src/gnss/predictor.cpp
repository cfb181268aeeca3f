#include "navmend/gnss/predictor.hpp"

#include <algorithm>

namespace navmend::gnss {
namespace {

constexpr Duration kTrialSpacing = std::chrono::milliseconds(900);
constexpr float kDueShare = 0.95F;    // Stamps jitter around a horizon.
constexpr float kMissedShare = 1.3F;  // A trial whose horizon fell into a gap is not scored there.

// Heights are noisy and change slowly, and a climb seldom lasts.
constexpr float kClimbNoise = 0.1F;
constexpr float kClimbFadeS = 10;

constexpr float kVelocitySpanS = 0.1F;

// How hard an outage looks is the mean error of the last few trials, and some of the usual one.
constexpr float kRecentTrials = 4;
constexpr float kUsualTrials = 100;
constexpr float kUsualShare = 0.5F;
constexpr float kLeastScaleM = 0.02F;

}  // namespace

Predictor::Predictor(const BridgeOptions& options) noexcept
    : method_(options.method),
      kalman_(method_ == FixMethod::kKalman
                  ? Kalman(options.process_noise, options.measurement_noise)
                  : Kalman(kClimbNoise, 0.1F)) {
  if (method_ == FixMethod::kAuto) model_.emplace<MotionBlend>();
  if (method_ == FixMethod::kPca) model_.emplace<WindowPca>(options.window, options.components);
  if (method_ == FixMethod::kIpca) model_.emplace<LaggedPca>(options.components);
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
  start_.scale = recent_error_m_ + kUsualShare * usual_error_m_ + kLeastScaleM;
  if (!step.starts_track() && step.time - last_trial_ >= kTrialSpacing) start_trial();
}

Line Predictor::next_line(const Step& step) noexcept {
  kalman_.add(step);
  Line line = kalman_.line();
  const float held_alt_m = std::isfinite(step.alt_m) ? step.alt_m : start_.line.alt_m;
  if (method_ == FixMethod::kHold) return {{}, {}, held_alt_m, 0};
  if (method_ == FixMethod::kLinear) {
    if (step.starts_track()) return {{}, {}, held_alt_m, 0};
    return {{}, step.move_m / step.dt_s, held_alt_m, 0};
  }
  if (auto* pca = std::get_if<WindowPca>(&model_)) {
    pca->add(step);
    return pca->recover().line;
  }
  if (auto* ipca = std::get_if<LaggedPca>(&model_)) {
    ipca->add(step);
    const Line horizontal = ipca->line();
    line.offset_m = horizontal.offset_m;
    line.velocity_mps = horizontal.velocity_mps;
  }
  return line;
}

// Overlapping trials tell much the same, so fewer run to the far horizons: every second one to the
// third, and every fourth to the last.
void Predictor::start_trial() noexcept {
  const auto is_over = [](const Trial& trial) { return trial.horizon == trial.end; };
  auto* const slot = std::find_if(trials_.begin(), trials_.end(), is_over);
  if (slot == trials_.end()) return;
  const std::uint32_t number = trials_started_++;
  const int end = 2 + (number % 2 == 0 ? 1 : 0) + (number % 4 == 0 ? 1 : 0);
  *slot = {start_, {}, 0, static_cast<std::uint8_t>(end)};
  last_trial_ = start_.time;
}

void Predictor::score_trials(const Step& step) noexcept {
  for (Trial& trial : trials_) {
    if (step.starts_track()) trial.horizon = trial.end;
    if (trial.horizon == trial.end) continue;
    trial.travelled_m += step.move_m;
    const float age_s = seconds(step.time - trial.start.time);
    for (; trial.horizon < trial.end; ++trial.horizon) {
      const float horizon_s = kHorizonsS[trial.horizon];
      if (age_s < kDueShare * horizon_s) break;
      if (!step.after_gap || age_s < kMissedShare * horizon_s) score(trial, age_s);
    }
  }
}

void Predictor::score(const Trial& trial, float age_s) noexcept {
  const Start& start = trial.start;
  auto* const blend = std::get_if<MotionBlend>(&model_);
  const Vec2 predicted_m = blend != nullptr
                               ? blend->learn(trial.horizon, start.motion, age_s, trial.travelled_m)
                               : start.line.offset_m + start.line.velocity_mps * age_s;
  const float error_m = (trial.travelled_m - predicted_m).norm();
  if (errors_seen_ > 2) bounds_.observe(trial.horizon, age_s, error_m, start.scale);
  if (trial.horizon > 0) return;
  const auto seen = static_cast<float>(errors_seen_++);
  follow(recent_error_m_, error_m, 1, std::min(seen, kRecentTrials));
  follow(usual_error_m_, error_m, 1, std::min(seen, kUsualTrials));
}

Guess Predictor::guess(Time time) const noexcept {
  const float age_s = seconds(time - start_.time);
  const Line& line = start_.line;
  const float climb_s =
      method_ == FixMethod::kKalman ? age_s : kClimbFadeS * age_s / (age_s + kClimbFadeS);
  Guess guess = {line.offset_m + line.velocity_mps * age_s, line.velocity_mps,
                 line.alt_m + line.climb_mps * climb_s, bounds_.bound_m(age_s, start_.scale)};
  if (const auto* blend = std::get_if<MotionBlend>(&model_)) {
    guess.offset_m = blend->predict_m(start_.motion, age_s);
    const Vec2 later_m = blend->predict_m(start_.motion, age_s + kVelocitySpanS);
    guess.velocity_mps = (later_m - guess.offset_m) / kVelocitySpanS;
  }
  return guess;
}

}  // namespace navmend::gnss
