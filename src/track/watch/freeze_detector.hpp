#pragma once

#include <array>
#include <optional>

#include "navmend/track/detail/options.hpp"
#include "track/watch/alarm_sink.hpp"
#include "track/watch/baseline.hpp"
#include "track/watch/pose_delta.hpp"

namespace navmend::track {

/// Finds a pose that repeats exactly, straight out of motion. A robot that stops slows down first.
class FreezeDetector {
 public:
  FreezeDetector(Baseline& baseline, const WatchOptions& options, double period_s,
                 AlarmSink& alarms)
      : baseline_(baseline), options_(options), period_s_(period_s), alarms_(alarms) {}

  /// A decision if the epoch belongs to such a hold, or ends one. `wheel_stride_m` is the wheels'
  /// latest way in a period, or NaN.
  std::optional<FaultDecision> judge(const PoseDelta& delta, double wheel_stride_m);

  /// Settles an open event, and forgets the last epochs.
  void interrupt(std::optional<Time> end);

 private:
  struct Hold {
    Time from;
    double stride_m = 0;  ///< Just before it.
    double periods = 0;
    int epochs = 0;
    std::optional<Alarm> alarm;
  };

  /// Then even a stop does not explain a repeat.
  [[nodiscard]] bool jitters_at_rest() const;
  [[nodiscard]] bool was_under_way() const;
  FaultDecision go_on(const PoseDelta& delta, double wheel_stride_m);
  FaultDecision release(const PoseDelta& delta);

  Baseline& baseline_;
  WatchOptions options_;
  double period_s_;
  AlarmSink& alarms_;

  std::optional<Hold> hold_;
  std::array<double, 5> strides_m_{};  ///< Newest first.
  int changing_epochs_ = 0;            ///< Since the pose last repeated.
};

}  // namespace navmend::track
