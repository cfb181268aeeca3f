#pragma once

#include <array>
#include <vector>

#include "navmend/core/detail/calibrator.hpp"
#include "navmend/learn/detail/ridge.hpp"
#include "track/forecaster.hpp"

namespace navmend::track {

/// The 95% bounds of any forecaster, by conformal prediction with normalised errors (Papadopoulos
/// et al., 2008). A regression predicts each forecast's error from recent errors, the speed and the
/// spread of the forecaster's experts. A calibrator per step turns that scale into a bound, and a
/// gain on the bound adapts online so that 5% are exceeded (Gibbs and Candes, 2021).
class Bounds {
 public:
  static constexpr int kFeatures = 6;

  struct IssuedBounds {
    std::array<double, kFeatures> features{};
    double usual_m = 0;  ///< What the features, and the regression, are relative to.
    double scale_m = 0;
    bool is_calibrated = false;
    std::vector<double> bounds_m;
  };

  Bounds(int history, int horizon);

  [[nodiscard]] IssuedBounds issue(const Window& window, const Prediction& prediction,
                                   double period_s) const;

  /// Call observe() as each step of a forecast passes, and close() after its last.
  void observe(const IssuedBounds& issued, int step, double error_m);
  void close(const IssuedBounds& issued, const Window& window, double mean_error_m,
             double period_s);

  void serialize(Archive& archive);

 private:
  [[nodiscard]] double kinematic_bound_m(const Window& window, int step, double period_s) const;

  int lags_;
  learn::Ridge log_error_{kFeatures, 1};
  std::vector<Calibrator> calibrators_;
  std::vector<double> log_gains_;     ///< Logarithms of a factor on each step's bound.
  std::array<double, 3> recent_m_{};  ///< Means of the first step's error, from quick to slow.
  double top_speed_mps_ = 0;
  std::int64_t rows_ = 0;
};

}  // namespace navmend::track
