#include "navmend/localization/detail/pose_monitor.hpp"

#include <utility>

#include "localization/alarm_filter.hpp"
#include "localization/check_log.hpp"
#include "localization/lost_detector.hpp"
#include "localization/mount_estimator.hpp"
#include "localization/observer.hpp"
#include "localization/slip_test.hpp"
#include "localization/step_check.hpp"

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
    // A mount that is learnt while the robot is lost would explain the error away.
    const bool learns = !paired.mount && !paired.is_first && !detector.is_lost();
    const bool has_moved_mount = learns && mounts.add(seen.pose, seen.step);
    const bool has_moved_wheels = !paired.mount && !paired.is_first && seen.odometry &&
                                  wheel_mounts.add(*seen.odometry, seen.step);
    if (paired.is_first || has_moved_mount) detector.restart();
    if (paired.is_first || has_moved_mount || has_moved_wheels) {
      slips.restart();
      steps.restart();
    }
    const Pose2 mount = paired.mount.value_or(mounts.mount());
    seen.pose = seen.pose * mount;
    if (seen.odometry) seen.odometry = *seen.odometry * wheel_mounts.mount();
    is_mount_sure = is_mount_sure || (!paired.mount && detector.fits_map(seen));
    if (is_mount_sure) mounts.settle();
    const bool knows_mount = paired.mount || is_mount_sure || mounts.is_ready();
    const bool knows_wheels = paired.mount || wheel_mounts.is_ready();
    if (knows_wheels || knows_mount) steps.add(seen, paired.dense);

    LostDetector::Result result{{seen.time}};
    if (!may_drift) result = detector.add(seen, paired.dense, knows_mount);
    if (!knows_mount) result.check.least_error_m = kInff;
    if (result.place) result.place = *result.place * mount.inverse();
    follow_lost(result);
    if (knows_wheels) follow_slip(seen, result);
    if (may_drift) return;
    alarms.add(
        {seen.time, result.nearest_m + paired.scatter_m, result.is_suspect, result.check.is_lost});
    log.add(result.check, seen.interval_s);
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
  MountEstimator wheel_mounts;  ///< Without tf, the odometry may be the base's or the scanner's.
  StepCheck steps;
  LostDetector detector;
  SlipTest slips;
  CheckLog log;

  std::size_t scans = 0;
  bool has_map = false;
  bool may_drift = false;
  bool is_mount_sure = false;  ///< The map has confirmed the one that is being learnt.
  std::optional<Time> last_pose;
  double pose_s = 0;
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
  const Time before = std::exchange(state_->last_pose, pose.time).value_or(pose.time);
  state_->pose_s +=
      std::clamp(to_seconds(pose.time) - to_seconds(before), 0.0, CheckLog::kLongestS);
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
  summary.unchecked_s = std::max(state.pose_s - state.log.checked_s(), 0.0);
  summary.pose_s = state.pose_s;
  summary.has_map = state.has_map;
  summary.pose_may_drift = state.may_drift;
  if (state.mounts.mount().distance_m() > 0) summary.learnt_mount = state.mounts.mount();
  summary.confirmed_steps = state.alarms.dropped();
  summary.alarms = state.alarms.counts();
  return summary;
}

}  // namespace navmend::localization
