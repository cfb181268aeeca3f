#pragma once

#include <deque>
#include <optional>

#include "navmend/track/detail/options.hpp"
#include "track/watch/alarm_sink.hpp"
#include "track/watch/baseline.hpp"
#include "track/watch/pose_delta.hpp"
#include "track/watch/wheel_history.hpp"

namespace navmend::track {

/// Finds a position or yaw that parts from the wheel odometry. A forecaster cannot: it takes a
/// slow drift for motion. The wheels' scale, mounting, and lever arm are learnt on the way.
/// Without a yaw in the poses, only the distance covered is compared.
///
/// The gap between the two sensors is a parity residual (Chow and Willsky, 1984), summed over
/// windows of several lengths because the drift's start is unknown (Willsky and Jones, 1976).
class DriftDetector {
 public:
  DriftDetector(Baseline& baseline, const WatchOptions& options, const WheelHistory& wheels,
                AlarmSink& alarms)
      : baseline_(baseline), options_(options), wheels_(wheels), alarms_(alarms) {}

  /// Compares the epochs before this one, as far as the wheels have come.
  void judge(const PoseDelta& delta);

  /// Forgets the epochs that are not yet compared, since another fault has touched them.
  void skip() { waiting_.clear(); }

  /// Likewise, after a step of the yaw. The drift that follows from it raises no alarm of its own.
  void suppress();

  /// Settles an open event, and forgets all epochs.
  void interrupt(std::optional<Time> end);

  [[nodiscard]] bool has_compared() const { return has_compared_; }

  /// The least gap over Baseline::kDriftEpochs that was a drift when the robot last drove. NaN
  /// until the wheels are calibrated.
  [[nodiscard]] double least_drift_m() const { return least_drift_m_; }

 private:
  using Features = Eigen::Matrix<double, Baseline::kWheelFeatures, 1>;

  /// An epoch. Its vectors hold a way along two axes, and a turn.
  struct Comparison {
    Features features;
    Eigen::Vector3d raw;   ///< The pose's less the wheels', as the robot sees it.
    Eigen::Vector3d gap;   ///< What the calibration leaves of that, in the pose's frame.
    Eigen::Vector3d pose;  ///< The pose's own, in that frame.
    double way_m = 0;
    double turn_rad = 0;
    double duration_s = 0;
    bool repeats = false;
    std::array<double, 2> scores{};  ///< Of position and yaw, up to this epoch.
  };

  struct Scores {
    double drift = 0;
    double yaw = 0;
    Eigen::Vector3d gap = Eigen::Vector3d::Zero();  ///< Over all recent epochs,
    double unit_m = 0;                              ///< and what makes a score of 1 of it.
  };

  struct Event {
    Alarm alarm;  ///< Number 0 if it is suppressed.
    Eigen::Vector3d gap;
    int epochs = 0;
    double fastest = 0;
  };

  [[nodiscard]] Comparison compare(const PoseDelta& delta, const Pose2& wheel_way) const;

  /// The sizes of the way (x) and the turn (z) that an innocent cause leaves of the newest epochs'
  /// gap.
  [[nodiscard]] Eigen::Vector3d beyond_burst(const Eigen::Vector3d& gap, std::size_t epochs) const;
  [[nodiscard]] Eigen::Vector3d beyond_skew(const Eigen::Vector3d& gap, std::size_t epochs) const;
  [[nodiscard]] double noise_m() const;
  [[nodiscard]] Scores score() const;
  [[nodiscard]] double threshold(const Peaks& peaks, const Calibrator& scores) const;
  void assess();
  void follow_event();
  void calibrate();
  void close(std::optional<Time> end);

  Baseline& baseline_;
  WatchOptions options_;
  const WheelHistory& wheels_;
  AlarmSink& alarms_;

  std::deque<PoseDelta> waiting_;
  std::deque<Comparison> recent_;  ///< Newest first.
  std::optional<Event> event_;
  std::array<Calibrator, 2> scores_{Calibrator(0, 5000),
                                    Calibrator(0, 5000)};  ///< Of position and yaw.
  double least_drift_m_ = kNaN;
  bool has_compared_ = false;
  bool has_yaw_ = false;
};

}  // namespace navmend::track
