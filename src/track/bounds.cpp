#include "track/bounds.hpp"

#include <algorithm>

namespace navmend::track {
namespace {

constexpr std::array<std::int64_t, 3> kRecentRows = {3, 15, 100};
constexpr std::uint32_t kLeastErrors = 20;  // To name a 95th percentile.
constexpr double kMostLogGain = 2;
constexpr double kLeastLogGain =
    -0.2;  // Limits how far a smooth stretch tightens the bounds before the next turn.

double mean_change_m(const Window& window, int changes) {
  return (window.moves.topRows(changes) - window.moves.middleRows(1, changes))
      .rowwise()
      .norm()
      .mean();
}

}  // namespace

Bounds::Bounds(int history, int horizon)
    : lags_(history - 1), calibrators_(horizon), log_gains_(horizon) {}

Bounds::IssuedBounds Bounds::issue(const Window& window, const Prediction& prediction,
                                   double period_s) const {
  constexpr double kMostLogRatio = 5;
  IssuedBounds issued;
  const double change_m = mean_change_m(window, 3);
  issued.usual_m = (recent_m_[1] + recent_m_[2]) / 2 + 0.05 * change_m + kTinyM;
  const auto feature = [&](double length_m) { return std::log(0.1 + length_m / issued.usual_m); };
  issued.features = {1,
                     feature(recent_m_[0]),
                     feature(recent_m_[1]),
                     feature(change_m),
                     feature(window.moves.topRows(3).colwise().mean().norm()),
                     feature(prediction.spread_m)};
  double log_ratio = 0;
  log_error_.predict(issued.features.data(), &log_ratio);
  issued.scale_m = issued.usual_m * std::exp(std::clamp(log_ratio, -kMostLogRatio, kMostLogRatio));

  const bool has_errors = calibrators_.back().count() >= kLeastErrors;
  const int enough = std::min(lags_, 3);
  const double short_history = std::sqrt(std::max(1.0, 1.0 * lags_ / std::max(1, window.known)));
  issued.is_calibrated = has_errors && window.known >= lags_;
  for (int step = 0; step < static_cast<int>(calibrators_.size()); ++step) {
    double bound_m = calibrators_[step].bound() * issued.scale_m * std::exp(log_gains_[step]);
    bound_m = has_errors ? bound_m * short_history : 0;
    if (!has_errors || window.known < enough) {
      bound_m = std::max(bound_m, kinematic_bound_m(window, step, period_s));
    }
    issued.bounds_m.push_back(std::max(bound_m, kTinyM));
  }
  return issued;
}

// With no errors or no history to go by: what a brisk vehicle and the noise seen so far can do.
double Bounds::kinematic_bound_m(const Window& window, int step, double period_s) const {
  constexpr double kBriskMps2 = 3;
  constexpr double kMotorwayMps = 40;
  const double ahead_s = (step + 1) * period_s;
  const double speed_mps = top_speed_mps_ > 0 ? top_speed_mps_ : kMotorwayMps;
  const int changes = std::min(window.known - 1, 3);
  const double unknown_m = window.known == 0 ? speed_mps * period_s
                           : changes == 0    ? window.moves.row(0).norm()
                                             : 2 * mean_change_m(window, changes);
  return kBriskMps2 * square(ahead_s) / 2 + (step + 1) * unknown_m;
}

void Bounds::observe(const IssuedBounds& issued, int step, double error_m) {
  constexpr double kStepSize = 0.05;
  if (step == 0) {
    ++rows_;
    for (std::size_t i = 0; i < recent_m_.size(); ++i) {
      recent_m_[i] +=
          (error_m - recent_m_[i]) / static_cast<double>(std::min(rows_, kRecentRows[i]));
    }
  }
  if (error_m == 0 && issued.usual_m < 2 * kTinyM)
    return;  // Zero errors at rest would shrink the bounds for driving.
  calibrators_[step].observe(static_cast<float>(error_m / issued.scale_m));
  if (!issued.is_calibrated) return;
  const double surplus = (error_m > issued.bounds_m[step] ? 1 : 0) - 0.05;
  log_gains_[step] =
      std::clamp(log_gains_[step] + kStepSize * surplus, kLeastLogGain, kMostLogGain);
}

void Bounds::close(const IssuedBounds& issued, const Window& window, double mean_error_m,
                   double period_s) {
  constexpr int kRowsPerSolve = 16;
  constexpr double kMemoryRows = 2000;
  constexpr double kPenalty = 10;
  constexpr std::int64_t kSettlingRows = 15;
  const double speed_mps = window.moves.topRows(lags_).colwise().mean().norm() / period_s;
  top_speed_mps_ = std::max(top_speed_mps_, speed_mps);
  if (mean_error_m == 0 || rows_ < kSettlingRows) return;
  const double log_ratio = std::log(0.1 + mean_error_m / issued.usual_m);
  log_error_.add(issued.features.data(), &log_ratio);
  if (rows_ % kRowsPerSolve != 0) return;
  log_error_.solve(kPenalty);
  log_error_.forget(1 - kRowsPerSolve / kMemoryRows);
}

void Bounds::serialize(Archive& archive) {
  archive(log_error_, calibrators_, top_speed_mps_);
  for (double& log_gain : log_gains_) archive.within(log_gain, -kMostLogGain, kMostLogGain);
  for (double& error_m : recent_m_) archive.within(error_m, 0.0, kInf);
  archive.count(rows_);
}

}  // namespace navmend::track
