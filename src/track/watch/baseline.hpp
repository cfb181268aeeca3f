#pragma once

#include <array>

#include "navmend/core/detail/calibrator.hpp"
#include "navmend/learn/detail/ridge.hpp"
#include "track/archive.hpp"

namespace navmend::track {

/// The highest peaks that a score has reached in normal driving, and so the threshold that it will
/// pass no more often than the user tolerates.
class Peaks {
 public:
  /// A threshold rests on this many peaks, so that a few faults do not set it. This many over a
  /// rate is therefore the time that it takes to support the rate.
  static constexpr int kBaselineRank = 12;

  /// The scores of so many epochs in a row make one peak. On a short log, a size is normal if it
  /// comes back every so many seconds.
  explicit Peaks(int epochs_per_peak = 10, double recurring_every_s = 20)
      : epochs_per_peak_(epochs_per_peak), recurring_every_s_(recurring_every_s) {}

  void observe(double score, double epoch_s);

  /// At least `usual`, which suits a light-tailed score at the usual tolerance.
  [[nodiscard]] double threshold(double false_alarms_per_hour, double usual) const;

  /// The peak that comes back so often; 0 until there are enough.
  [[nodiscard]] double recurring(double per_hour) const;

  [[nodiscard]] double seen_s() const { return seen_s_; }

  void serialize(Archive& archive);

 private:
  /// Real logs hold real faults, so a size is normal only once it has come often: three times at
  /// first, and later a dozen times.
  [[nodiscard]] double rank_for(double per_hour) const;

  int epochs_per_peak_;
  double recurring_every_s_;
  std::array<float, 64> highest_{};  ///< Falling.
  double seen_s_ = 0;
  double peak_ = 0;
  int epochs_in_peak_ = 0;
};

/// What is normal for a robot and its localizer: all that the alarms have learnt.
struct Baseline {
  static constexpr int kWheelFeatures = 3;
  static constexpr double kWheelLeverM = 0.1;  ///< Scales a turn to a length, as a feature.
  static constexpr int kWarmUpEpochs = 300;    ///< Of driving, before thresholds rest on it alone.
  static constexpr std::uint32_t kResidualHalfLife = 1000;
  static constexpr int kDriftEpochs = 80;  ///< The longest span over which a drift is summed.

  /// The forecast's one-step residual that 99% of moving epochs stay under.
  [[nodiscard]] double p99_residual_m() const;
  void observe_residual(double residual_m);

  /// Whether the wheels' calibration rests on enough driving to raise alarms by.
  [[nodiscard]] bool knows_wheels() const { return wheel_epochs >= 200; }

  /// For when the localizer, or the wheels, have changed for good.
  void forget_residuals();
  void forget_wheels();

  void serialize(Archive& archive);

  bool is_trained = false;  ///< On a drive that the user vouched for.
  Calibrator residuals{0, kResidualHalfLife};
  double recent_residual_m = 0;
  std::int64_t moving_epochs = 0;

  std::int64_t jittering_epochs = 0;  ///< In which a standing robot's pose jittered,
  std::int64_t resting_epochs = 0;    ///< and in which it repeated.

  Peaks jumps{10, 3};  ///< Soon on a dozen peaks, so that a missed jump does not hide the next.
  Peaks scatter;
  Peaks repeats;  ///< Epochs in a row.
  Peaks yaw_steps;
  Peaks drifts{kDriftEpochs};
  Peaks yaw_drifts{kDriftEpochs};

  /// How the pose's move ahead, move left and turn differ from the wheels'.
  learn::Ridge wheels{kWheelFeatures, 3};
  std::int64_t wheel_epochs = 0;  ///< That it was learnt from,
  double wheel_turn_rad = 0;      ///< and how far they turned.
};

}  // namespace navmend::track
