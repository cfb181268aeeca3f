#pragma once

#include <array>
#include <cstdint>
#include <variant>

#include "navmend/gnss/detail/bound_curve.hpp"
#include "navmend/gnss/detail/inertial/aided_blend.hpp"
#include "navmend/gnss/detail/inertial/reckoner.hpp"
#include "navmend/gnss/detail/manoeuvres.hpp"
#include "navmend/gnss/detail/motion_blend.hpp"
#include "navmend/gnss/detail/odometry/path_aids.hpp"
#include "navmend/gnss/detail/options.hpp"
#include "navmend/gnss/detail/paper/ipca.hpp"
#include "navmend/gnss/detail/paper/kalman.hpp"
#include "navmend/gnss/detail/paper/pca.hpp"

namespace navmend::gnss {

/// Predicts where the robot is after the last trusted fix, by one method, with a bound.
///
/// While fixes are good it starts a trial outage about once a second, and scores it against the
/// fixes that follow. The trials teach the blends of `auto`, and calibrate every method's bound by
/// split conformal prediction (Lei et al., Distribution-Free Predictive Inference for Regression,
/// JASA, 2018).
class Predictor {
 public:
  explicit Predictor(const BridgeOptions& options) noexcept;

  /// Takes the sensors' samples, which only `auto` reads. See SensorBuffer for `settled`.
  void push(const Imu& imu, Time settled) noexcept { buffer().push(imu, settled); }
  void push(const Odometry& odometry, Time settled) noexcept;
  void push(const ScanStep& scan, Time /*settled*/) noexcept { paths_.push(scan); }

  void forget_imu() noexcept;

  /// Moves on to an epoch, be it measured, suspect or lost.
  void advance(Time time) noexcept;

  /// Takes a trusted fix at that epoch.
  void add(FixStep step) noexcept;

  /// For that epoch. Requires an earlier fix.
  [[nodiscard]] Prediction predict(Time time) const noexcept;

  /// Whether the step goes on at about the last speed, and the robot is under way.
  [[nodiscard]] bool keeps_moving(const FixStep& step) const noexcept;

  /// What is wrong with the aids at that epoch, and if it `is_lost`, since the last trusted fix.
  [[nodiscard]] AidFaults aid_faults(bool is_lost) const noexcept;

  /// The motion that was preintegrated up to that epoch, and the reckoning from the last trusted
  /// fix.
  [[nodiscard]] const Preintegration& interval() const noexcept { return reckoner_.interval(); }
  [[nodiscard]] const Reckoning& reckoning() const noexcept { return start_.reckoning; }

  [[nodiscard]] const PathAids& paths() const noexcept { return paths_; }

  /// Of the fixes alone, and of inertial reckoning with the sensors that were tried.
  [[nodiscard]] const TrialErrors& unaided_errors() const noexcept { return errors_; }
  [[nodiscard]] const TrialErrors& aided_errors() const noexcept { return aid_.errors; }
  [[nodiscard]] SensorSet tried_sensors() const noexcept { return aid_.sensors; }

 private:
  /// All that an outage from some fix on is predicted from.
  struct Start {
    Time time;
    LinearMotion line;
    Motion motion;
    Reckoning reckoning;
    float scale = 1;  ///< See BoundCurve::scale().
    float aided_scale = 1;
  };
  struct Trial {
    [[nodiscard]] bool is_over() const noexcept { return horizon == end; }

    Start start;
    Vec2 travelled_m;
    std::uint8_t horizon = 0;  ///< The next to score.
    std::uint8_t end = 0;
  };

  /// What has been learnt of dead reckoning with one set of sensors.
  struct Aiding {
    SensorSet sensors = 0;
    float lacking_s = 0;  ///< For how long some of them have been silent.
    float aided_mps = 0;  ///< The trials' mean errors over their ages, with and without it.
    float unaided_mps = 0;
    TrialErrors errors;
    AidedBlend blend;
    BoundCurve bounds{/*is_settling=*/true};
  };

  [[nodiscard]] SensorBuffer& buffer() noexcept { return reckoner_.buffer(); }
  [[nodiscard]] bool aids_help() const noexcept;
  [[nodiscard]] float untried_m(float age_s, SensorSet sensors) const noexcept;
  void aid(Prediction& prediction, const MotionBlend& blend, float age_s) const noexcept;
  void score_trials(const FixStep& step) noexcept;
  void score(const Trial& trial, float age_s) noexcept;
  void start_trial() noexcept;
  [[nodiscard]] LinearMotion next_line(const FixStep& step) noexcept;
  [[nodiscard]] Reckoning next_reckoning(const FixStep& step) noexcept;

  FixMethod method_;
  Kalman kalman_;
  std::variant<std::monostate, WindowPca, LaggedPca, MotionBlend> model_;
  MotionEstimator estimator_;
  BoundCurve bounds_;
  Reckoner reckoner_;
  Aiding aid_;
  PathAids paths_;
  TrialErrors errors_;
  mutable PathAids::Verdict verdict_;  ///< Of the last prediction, as is the next.
  mutable Vec2 predicted_m_ = kNoVec2;
  UntriedManoeuvres manoeuvres_;
  float rolled_m_ = kInff;  ///< Since the last trusted fix, or infinite without sound wheels.

  Start start_;
  std::array<Trial, 13> trials_;
  std::uint32_t trials_started_ = 0;
  Time last_trial_;
};

}  // namespace navmend::gnss
