#include "track/bounds.hpp"

#include <algorithm>

namespace navmend::track {
namespace {

constexpr std::array<std::int64_t, 3> kRecentRows = {3, 15, 100};
constexpr std::uint32_t kLeastErrors = 20;  // To name a 95th percentile.
constexpr double kMostNudge = 2;
constexpr double kLeastNudge =
    -0.2;  // A calm spell must not leave the bounds tight for the next turn.

double mean_change_m(const Window& window, int changes) {
  return (window.moves.topRows(changes) - window.moves.middleRows(1, changes))
      .rowwise()
      .norm()
      .mean();
}

}  // namespace

Bounds::Bounds(int history, int horizon)
    : lags_(history - 1), calibrators_(horizon), nudges_(horizon) {}

Bounds::Ticket Bounds::issue(const Window& window, const Guess& guess, double period_s) const {
  constexpr double kMostLogRatio = 5;
  Ticket ticket;
  const double change_m = mean_change_m(window, 3);
  ticket.usual_m = (recent_m_[1] + recent_m_[2]) / 2 + 0.05 * change_m + kTinyM;
  const auto clue = [&](double length_m) { return std::log(0.1 + length_m / ticket.usual_m); };
  ticket.clues = {1,
                  clue(recent_m_[0]),
                  clue(recent_m_[1]),
                  clue(change_m),
                  clue(window.moves.topRows(3).colwise().mean().norm()),
                  clue(guess.spread_m)};
  double log_ratio = 0;
  log_error_.predict(ticket.clues.data(), &log_ratio);
  ticket.scale_m = ticket.usual_m * std::exp(std::clamp(log_ratio, -kMostLogRatio, kMostLogRatio));

  const bool has_errors = calibrators_.back().count() >= kLeastErrors;
  const int enough = std::min(lags_, 3);
  const double short_history = std::sqrt(std::max(1.0, 1.0 * lags_ / std::max(1, window.known)));
  ticket.is_calibrated = has_errors && window.known >= lags_;
  for (int step = 0; step < static_cast<int>(calibrators_.size()); ++step) {
    double bound_m = calibrators_[step].bound() * ticket.scale_m * std::exp(nudges_[step]);
    bound_m = has_errors ? bound_m * short_history : 0;
    if (!has_errors || window.known < enough) {
      bound_m = std::max(bound_m, blind_bound_m(window, step, period_s));
    }
    ticket.bounds_m.push_back(std::max(bound_m, kTinyM));
  }
  return ticket;
}

// With no errors or no history to go by: what a brisk vehicle and the noise seen so far can do.
double Bounds::blind_bound_m(const Window& window, int step, double period_s) const {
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

void Bounds::observe(const Ticket& ticket, int step, double error_m) {
  constexpr double kNudge = 0.05;
  if (step == 0) {
    ++rows_;
    for (std::size_t i = 0; i < recent_m_.size(); ++i) {
      recent_m_[i] +=
          (error_m - recent_m_[i]) / static_cast<double>(std::min(rows_, kRecentRows[i]));
    }
  }
  if (error_m == 0 && ticket.usual_m < 2 * kTinyM) return;  // A long rest says nothing of driving.
  calibrators_[step].observe(static_cast<float>(error_m / ticket.scale_m));
  if (!ticket.is_calibrated) return;
  const double surplus = (error_m > ticket.bounds_m[step] ? 1 : 0) - 0.05;
  nudges_[step] = std::clamp(nudges_[step] + kNudge * surplus, kLeastNudge, kMostNudge);
}

void Bounds::close(const Ticket& ticket, const Window& window, double mean_error_m,
                   double period_s) {
  constexpr int kRowsPerSolve = 16;
  constexpr double kMemoryRows = 2000;
  constexpr double kCaution = 10;
  constexpr std::int64_t kSettlingRows = 15;
  const double speed_mps = window.moves.topRows(lags_).colwise().mean().norm() / period_s;
  top_speed_mps_ = std::max(top_speed_mps_, speed_mps);
  if (mean_error_m == 0 || rows_ < kSettlingRows) return;
  const double log_ratio = std::log(0.1 + mean_error_m / ticket.usual_m);
  log_error_.add(ticket.clues.data(), &log_ratio);
  if (rows_ % kRowsPerSolve != 0) return;
  log_error_.solve(kCaution);
  log_error_.forget(1 - kRowsPerSolve / kMemoryRows);
}

void Bounds::serialize(Archive& archive) {
  archive(log_error_, calibrators_, top_speed_mps_);
  for (double& nudge : nudges_) archive.within(nudge, -kMostNudge, kMostNudge);
  for (double& error_m : recent_m_) archive.within(error_m, 0.0, kInf);
  archive.count(rows_);
}

}  // namespace navmend::track
