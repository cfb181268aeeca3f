#include "navmend/localization/detail/pose_monitor.hpp"

#include <utility>

#include "localization/alarm_filter.hpp"
#include "localization/check_log.hpp"
#include "localization/lost_detector.hpp"
#include "localization/mount_estimator.hpp"
#include "localization/observer.hpp"
#include "localization/slip_test.hpp"

namespace navmend::localization {

struct PoseMonitor::State {
  State(double tolerance, Listeners listeners)
      : tolerance_m(tolerance),
        on_check(std::move(listeners.on_check)),
        alarms(std::move(listeners.on_alarm)),
        detector(tolerance),
        log(tolerance) {}

  void work_off(bool at_end = false) {
    while (std::optional<Observer::Paired> paired = observer.pop(at_end)) judge(*paired);
  }

  void judge(Observer::Paired& paired) {
    Observation& seen = paired.seen;
    const bool has_moved_mount = !paired.mount && mounts.add(seen.pose, seen.step);
    if (paired.is_first || has_moved_mount) {
      detector.restart();
      slips.restart();
    }
    const Pose2 mount = paired.mount.value_or(mounts.mount());
    seen.pose = seen.pose * mount;
    knows_mount = knows_mount || paired.mount || mounts.is_ready() || detector.fits_map(seen);

    LostDetector::Result result{{seen.time}};
    if (knows_mount && !may_drift) result = detector.add(seen, paired.dense);
    if (result.place) result.place = *result.place * mount.inverse();
    follow_lost(result);
    follow_slip(seen, result);
    if (may_drift) return;
    alarms.add(
        {seen.time, result.nearest_m + paired.scatter_m, result.is_suspect, result.check.is_lost});
    log.add(result.check);
    if (on_check) on_check(result.check);
  }

  void follow_lost(const LostDetector::Result& result) {
    const PoseCheck& check = result.check;
    if (check.is_lost && !lost) {
      lost =
          alarms.raise({0, check.time, AlarmKind::kLost, check.error_m, false, {}, result.place});
    }
    if (!lost) return;
    if (!check.is_lost) {
      lost->end = std::max(result.found_since, lost->time);
      return alarms.settle(*std::exchange(lost, std::nullopt));
    }
    lost->size_m = std::fmax(lost->size_m, check.error_m);
    if (!lost->true_pose) lost->true_pose = result.place;
  }

  void follow_slip(const Observation& seen, const LostDetector::Result& result) {
    constexpr double kSlipsAfterS = 0.5;
    if (seen.breaks) slips.restart();
    const SlipTest::Result wheels = slips.add(seen);
    const bool is_pose_right = may_drift || (wheels.pose_is_right && !result.is_suspect && !lost);
    if (slipping.add(seen.time, wheels.score > 1 && is_pose_right) >= kSlipsAfterS && !slip) {
      slip = alarms.raise({0, seen.time, AlarmKind::kSlip, wheels.error_m});
    }
    if (!slip) return;
    if (wheels.error_m >= slip->size_m) slip->end = seen.time;
    slip->size_m = std::max(slip->size_m, wheels.error_m);
    if (wheels.score < 0.5) alarms.settle(*std::exchange(slip, std::nullopt));
  }

  double tolerance_m;
  std::function<void(const PoseCheck&)> on_check;
  AlarmFilter alarms;
  Observer observer;
  MountEstimator mounts;
  LostDetector detector;
  SlipTest slips;
  CheckLog log;

  std::size_t scans = 0;
  bool has_map = false;
  bool may_drift = false;
  bool knows_mount = false;
  std::optional<Alarm> lost;
  std::optional<Alarm> slip;  ///< Its end is when the wheels' error last grew.
  Persistence slipping;
};

PoseMonitor::PoseMonitor(double tolerance_m, Listeners listeners)
    : state_(std::make_unique<State>(tolerance_m, std::move(listeners))) {}

PoseMonitor::~PoseMonitor() = default;

void PoseMonitor::set_map(std::shared_ptr<const OccupancyGrid> map) {
  state_->has_map = true;
  state_->detector.set_map(std::move(map));
}

void PoseMonitor::allow_drift() { state_->may_drift = true; }

void PoseMonitor::add(const Pose& pose) {
  state_->observer.add(pose);
  state_->work_off();
  state_->alarms.advance_to(pose.time);
}

void PoseMonitor::add(const Scan& scan, const ScanMatch& match) {
  ++state_->scans;
  state_->observer.add(scan, match);
  state_->work_off();
  state_->alarms.advance_to(scan.time);
}

void PoseMonitor::add(const Alarm& alarm) { state_->alarms.add(alarm); }

void PoseMonitor::finish() {
  State& state = *state_;
  state.work_off(/*at_end=*/true);
  state.alarms.finish();
  if (state.lost) state.alarms.settle(*std::exchange(state.lost, std::nullopt));
  if (state.slip) state.alarms.settle(*std::exchange(state.slip, std::nullopt));
}

MonitorSummary PoseMonitor::summary() const {
  const State& state = *state_;
  MonitorSummary summary;
  state.log.summarize(summary);
  summary.scans = state.scans;
  summary.has_map = state.has_map;
  summary.pose_may_drift = state.may_drift;
  if (state.mounts.mount().distance_m() > 0) summary.learnt_mount = state.mounts.mount();
  summary.confirmed_steps = state.alarms.dropped();
  summary.alarms = state.alarms.counts();
  return summary;
}

}  // namespace navmend::localization
