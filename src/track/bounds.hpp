#pragma once

#include <array>
#include <vector>

#include "navmend/core/calibrator.hpp"
#include "navmend/learn/ridge.hpp"
#include "track/forecaster.hpp"

namespace navmend::track {

/// The 95% bounds of any forecaster. A regression guesses each forecast's error from recent errors,
/// the speed and the forecaster's own doubt; a calibrator per step turns the guess into a bound;
/// and each miss or hit nudges that towards 5% misses (Gibbs and Candes, 2021).
class Bounds {
 public:
  static constexpr int kClues = 6;

  struct Ticket {
    std::array<double, kClues> clues{};
    double usual_m = 0;  ///< What the clues, and the regression, are relative to.
    double scale_m = 0;
    bool is_calibrated = false;
    std::vector<double> bounds_m;
  };

  Bounds(int history, int horizon);

  [[nodiscard]] Ticket issue(const Window& window, const Guess& guess, double period_s) const;

  /// For each step of a ticket as it passes, and then once for them all.
  void observe(const Ticket& ticket, int step, double error_m);
  void close(const Ticket& ticket, const Window& window, double mean_error_m, double period_s);

  void serialize(Archive& archive);

 private:
  [[nodiscard]] double blind_bound_m(const Window& window, int step, double period_s) const;

  int lags_;
  learn::Ridge log_error_{kClues, 1};
  std::vector<Calibrator> calibrators_;
  std::vector<double> nudges_;        ///< Logarithms of a factor on each step's bound.
  std::array<double, 3> recent_m_{};  ///< Means of the first step's error, from quick to slow.
  double top_speed_mps_ = 0;
  std::int64_t rows_ = 0;
};

}  // namespace navmend::track
