#pragma once

#include <array>
#include <cstdint>
#include <variant>

#include "navmend/gnss/horizons.hpp"
#include "navmend/gnss/ipca.hpp"
#include "navmend/gnss/kalman.hpp"
#include "navmend/gnss/motion.hpp"
#include "navmend/gnss/options.hpp"
#include "navmend/gnss/pca.hpp"

namespace navmend::gnss {

/// Predicts where the robot is after the last trusted fix, by one method, with a bound.
///
/// While fixes are good it starts a trial outage about once a second, and scores it against the
/// fixes that follow. The trials teach the blends of `auto`, and calibrate every method's bound.
class Predictor {
 public:
  explicit Predictor(const BridgeOptions& options) noexcept;

  /// Takes a trusted fix.
  void add(Step step) noexcept;

  /// Requires a fix, and a time after it.
  [[nodiscard]] Guess guess(Time time) const noexcept;

 private:
  /// All that an outage from some fix on is predicted from.
  struct Start {
    Time time;
    Line line;
    Motion motion;
    float scale = 1;  ///< How hard it looks to predict.
  };
  struct Trial {
    Start start;
    Vec2 travelled_m;
    std::uint8_t horizon = 0;  ///< The next to score; the trial is over at `end`.
    std::uint8_t end = 0;
  };

  void score_trials(const Step& step) noexcept;
  void score(const Trial& trial, float age_s) noexcept;
  void start_trial() noexcept;
  [[nodiscard]] Line next_line(const Step& step) noexcept;

  FixMethod method_;
  Kalman kalman_;
  std::variant<std::monostate, WindowPca, LaggedPca, MotionBlend> model_;
  MotionTracker tracker_;
  BoundCurve bounds_;
  float recent_error_m_ = 0;  ///< At the first horizon.
  float usual_error_m_ = 0;
  std::uint32_t errors_seen_ = 0;

  Start start_;
  std::array<Trial, 13> trials_;
  std::uint32_t trials_started_ = 0;
  Time last_trial_;
};

}  // namespace navmend::gnss
