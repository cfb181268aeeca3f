#include "track/forecast_loop.hpp"

#include <Eigen/Geometry>

namespace navmend::track {
namespace {

Point step_of(const Path& path, int step) {
  return step < 0 ? Point::Zero() : Point(path.row(step));
}

/// Where a path is after any number of periods: straight between its steps, and on past its end.
Point along(const Path& path, double periods) {
  const int step = static_cast<int>(std::min<double>(periods, path.rows() - 1));
  const Point from = step_of(path, step - 1);
  return from + (periods - step) * (step_of(path, step) - from);
}

/// The turn between the history's chord and the way on to a step, if it stands out from the noise.
double bend_rad(const Window& window, int lags, const Point& way, double noise_m) {
  const Point chord = window.moves.topRows(lags).colwise().sum();
  const double aside = chord.cross(way).norm();
  return aside > noise_m * (chord.norm() + way.norm()) ? std::atan2(aside, chord.dot(way)) : 0;
}

}  // namespace

ForecastLoop::ForecastLoop(ModelState& model_state, const WatchOptions& options,
                           const Listeners& listeners, AlarmSink& alarms)
    : model_(model_state),
      listeners_(listeners),
      period_(from_seconds(1 / model_state.shape.rate_hz)),
      decimator_(period_),
      history_(period_ * (Window::length(model_state.shape.history) + 1)),
      detector_(model_state.baseline, options, period_, alarms) {}

void ForecastLoop::add(const Pose& pose) {
  detector_.hear(pose);
  const std::optional<Tick> tick = tick_for(pose);
  ++(tick ? counts_.poses : counts_.skipped);
  if (!tick) return;
  const auto [time, slot] = *tick;
  stamp_ = pose.time;
  const bool follows_hole = slot == Decimator::Slot::kHole;
  counts_.holes += follows_hole ? 1 : 0;
  detector_.add({stamp_, {pose.x_m, pose.y_m, 0}, pose.yaw_rad}, follows_hole);
  if (follows_hole || slot == Decimator::Slot::kFirst) {
    detector_.interrupt(stamp_);
    restart();
  }
  // A pose that lacks its height keeps the last one, and the first height restarts the history.
  if (std::isfinite(pose.z_m) && !std::exchange(has_height_, true)) restart();
  const double last_z_m = history_.empty() ? 0 : history_.newest().position.z();
  has_height_ = has_height_ && (std::isfinite(pose.z_m) || !history_.empty());
  if (!history_.empty()) counts_.duration_s += to_seconds(time - history_.newest().time);
  history_.add(time, {pose.x_m, pose.y_m, std::isfinite(pose.z_m) ? pose.z_m : last_z_m},
               pose.yaw_rad);

  resolve_pending();
  if (slot == Decimator::Slot::kBetween) {
    if (listeners_.on_forecast) static_cast<void>(forecast());
    return;
  }
  const bool is_clean = watch_epoch();
  Pending& made = pending_.emplace_back(forecast());
  made.is_clean = made.is_clean && is_clean;
  tell_moves(made.window, is_clean);
  last_epoch_ = {history_.newest(), made.prediction.path};
}

std::optional<ForecastLoop::Tick> ForecastLoop::tick_for(const Pose& pose) {
  using Continuity = Dejitter::Continuity;
  if (pose.time == Time() && stamp_ > Time()) return std::nullopt;  // Its stamp was never set.
  const Dejitter::EvenTime even = dejitter_.next(pose.time, {pose.x_m, pose.y_m, 0});
  if (even.continuity != Continuity::kGoesOn) decimator_ = Decimator(period_);
  const Decimator::Slot slot = decimator_.next(even.time);
  if (slot == Decimator::Slot::kStale) return std::nullopt;
  return Tick{even.time, even.continuity == Continuity::kHole ? Decimator::Slot::kHole : slot};
}

void ForecastLoop::restart() {
  history_.clear();
  pending_.clear();
  last_epoch_.reset();
  moves_follow_ = false;
}

void ForecastLoop::resolve_pending() {
  const Shape& shape = model_.shape;
  const Time now = history_.newest().time + period_ / 1000;  // Stamps are rounded.
  for (Pending& pending : pending_) {
    for (int& step = pending.steps_known; step < shape.horizon; ++step) {
      const Time due = pending.window.time + period_ * (step + 1);
      if (due > now) break;
      pending.truth.row(step) = history_.at(due).position - pending.window.position;
      if (pending.window.known < shape.history - 1) continue;
      model_.bounds.observe(pending.issued, step,
                            (pending.truth.row(step) - pending.prediction.path.row(step)).norm());
    }
  }
  for (; !pending_.empty() && pending_.front().steps_known == shape.horizon; pending_.pop_front()) {
    if (pending_.front().window.known >= shape.history - 1) conclude(pending_.front());
  }
}

void ForecastLoop::conclude(const Pending& pending) {
  const auto& [window, prediction, issued, truth, steps, is_clean] = pending;
  const Eigen::VectorXd errors_m = (truth - prediction.path).rowwise().norm();
  if (is_clean) {
    model_.forecaster->learn(window, prediction, truth);
    model_.bounds.close(issued, window, errors_m.mean(), to_seconds(period_));
  }

  ++counts_.outcomes;
  error_sum_m_ += errors_m.mean();
  steady_sum_m_ += (truth - constant_velocity(window, steps)).rowwise().norm().mean();
  for (int step = 0; step < steps; ++step) covered_ += errors_m[step] <= issued.bounds_m[step];
  if (!listeners_.on_outcome) return;

  // Third differences leave little of any smooth path, and about four times its noise.
  const Eigen::Index count = window.moves.rows() - 2;
  const Path jerks = window.moves.topRows(count) - 2 * window.moves.middleRows(1, count) +
                     window.moves.bottomRows(count);
  const double noise_m = kTinyM + jerks.rowwise().norm().mean() / 2;
  Outcome outcome{window.time, {}};
  for (int step = 0; step < steps; ++step) {
    const double bend = bend_rad(window, model_.shape.history - 1, truth.row(step), noise_m);
    outcome.steps.push_back({errors_m[step], issued.bounds_m[step], bend});
  }
  listeners_.on_outcome(outcome);
}

bool ForecastLoop::watch_epoch() {
  if (!last_epoch_) return true;
  const PoseHistory::StampedPose now = history_.newest();
  PoseDelta delta;
  delta.from = last_epoch_->pose.time;
  delta.time = now.time;
  delta.periods = to_seconds(now.time - delta.from) / to_seconds(period_);
  delta.move = now.position - last_epoch_->pose.position;
  delta.expected = along(last_epoch_->path, delta.periods);
  delta.yaw_rad = now.yaw_rad;
  delta.turn_rad = now.yaw_rad - last_epoch_->pose.yaw_rad;

  const FaultDecision decision = detector_.judge(delta);
  if (listeners_.on_residual && !std::isnan(decision.residual_m)) {
    listeners_.on_residual(stamp_, decision.residual_m, decision.limit_m);
  }
  if (decision.correction)
    history_.remove_jump(decision.correction->from, decision.correction->move);
  if (decision.restarts) {
    restart();
    history_.add(now.time, now.position, now.yaw_rad);
  }
  if (decision.is_faulty) {
    for (Pending& pending : pending_) pending.is_clean = false;
  }
  return !decision.is_faulty;
}

ForecastLoop::Pending ForecastLoop::forecast() {
  const Shape& shape = model_.shape;
  Pending made;
  made.window = history_.window(period_, Window::length(shape.history));
  made.prediction = model_.forecaster->predict(made.window);
  made.truth.resize(shape.horizon, 3);
  if (!(made.prediction.path.cwiseAbs().sum() + made.prediction.spread_m < kFarthestM)) {
    made.prediction = {constant_velocity(made.window, shape.horizon), 0, {}};
    made.is_clean = false;
  }
  made.issued = model_.bounds.issue(made.window, made.prediction, to_seconds(period_));
  if (!listeners_.on_forecast) return made;

  Forecast told{stamp_, period_, {}};
  told.steps.reserve(shape.horizon);
  for (int step = 0; step < shape.horizon; ++step) {
    const Point at = made.window.position + step_of(made.prediction.path, step);
    told.steps.push_back({at.x(), at.y(), has_height_ ? at.z() : kNaN, made.issued.bounds_m[step]});
  }
  listeners_.on_forecast(told);
  return made;
}

void ForecastLoop::tell_moves(const Window& window, bool is_clean) {
  moves_follow_ = moves_follow_ && is_clean;
  if (!listeners_.on_move || !last_epoch_ || !is_clean) return;
  const auto periods =
      std::lround(to_seconds(window.time - last_epoch_->pose.time) / to_seconds(period_));
  for (auto lag = std::min<Eigen::Index>(periods, window.known) - 1; lag >= 0; --lag) {
    listeners_.on_move({{window.moves(lag, 0), window.moves(lag, 1), window.moves(lag, 2)},
                        std::exchange(moves_follow_, true)});
  }
}

TrackSummary ForecastLoop::summary() const {
  TrackSummary summary = counts_;
  const auto outcomes = static_cast<double>(counts_.outcomes);
  if (outcomes > 0) {
    summary.mean_error_m = error_sum_m_ / outcomes;
    summary.steady_error_m = steady_sum_m_ / outcomes;
    summary.coverage = static_cast<double>(covered_) / (outcomes * model_.shape.horizon);
  }
  detector_.summarize(summary);
  return summary;
}

}  // namespace navmend::track
