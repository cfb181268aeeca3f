#pragma once

#include <array>
#include <optional>

#include "navmend/track/detail/options.hpp"
#include "track/watch/alarm_sink.hpp"
#include "track/watch/baseline.hpp"
#include "track/watch/pose_delta.hpp"

namespace navmend::track {

/// Finds jumps and noise: moves that neither the forecast nor any manoeuvre explains. It tests the
/// normalised innovation (Mehra and Peschon, 1971), against thresholds that are learnt rather than
/// taken from a Gaussian.
class JumpDetector {
 public:
  JumpDetector(Baseline& baseline, const WatchOptions& options, double period_s, AlarmSink& alarms)
      : baseline_(baseline), options_(options), period_s_(period_s), alarms_(alarms) {}

  FaultDecision judge(const PoseDelta& delta);

  /// Settles an open event, and forgets the last epochs.
  void interrupt(std::optional<Time> end);

  /// Likewise, but leaves an open alarm to the caller.
  std::optional<Alarm> hand_over();

  /// The least residual that is a jump.
  [[nodiscard]] double jump_limit_m() const;

 private:
  struct Event {
    Alarm alarm;
    double loud_m = 0;  ///< A residual above this keeps the event open.
    Point offset = Point::Zero();
    int epochs = 0;
    int loud_epochs = 0;
    int quiet_epochs = 0;
    double jerk_squares = 0;
    double noise_m = 0;
    Time last_loud{};
  };

  /// The least residual of the forecast, and of going on at the last speed or acceleration.
  [[nodiscard]] double residual_m(const PoseDelta& delta) const;
  [[nodiscard]] bool could_be_manoeuvre(const PoseDelta& delta, double limit_m) const;
  [[nodiscard]] bool zigzags(const PoseDelta& delta) const;
  [[nodiscard]] double unit_m() const;
  [[nodiscard]] double least_size_m() const;
  [[nodiscard]] double noise_limit_m() const;

  FaultDecision look_for_event(const PoseDelta& delta, double residual, double limit_m);
  FaultDecision open(AlarmKind kind, const Point& offset);
  FaultDecision follow_event(const PoseDelta& delta, double residual, double limit_m);
  void close(bool is_over);
  void learn(const PoseDelta& delta, double residual, double limit_m, double scatter_m);

  Baseline& baseline_;
  WatchOptions options_;
  double period_s_;
  AlarmSink& alarms_;

  std::optional<Event> event_;
  bool is_suspect_ = false;  ///< The last epoch missed by far, but may have begun a manoeuvre.
  PoseDelta last_;
  Point stride_before_last_ = Point::Zero();
  std::array<Point, 2> strides_{Point::Zero(),
                                Point::Zero()};  ///< Those two, with jumps taken out.
  std::array<double, 8> residuals_m_{};          ///< Newest first.
  Point pace_ = Point::Zero();                   ///< The mean stride of late.
  double p99_residual_m_ = 0;
  int epochs_ = 0;
};

}  // namespace navmend::track
