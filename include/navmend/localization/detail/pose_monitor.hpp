#pragma once

#include <array>
#include <functional>
#include <memory>

#include "navmend/core/motion.hpp"
#include "navmend/data/alarm.hpp"
#include "navmend/data/detail/pose_check.hpp"
#include "navmend/data/scan.hpp"
#include "navmend/data/scan_match.hpp"

namespace navmend::localization {

/// What the scans could say of a pose.
struct MonitorSummary {
  std::size_t scans = 0;
  std::size_t checks = 0;        ///< Scans that the pose was held against, about five a second.
  std::size_t blind_checks = 0;  ///< Those that could not have shown twice the tolerated error.
  double least_error_m = kNaN;   ///< The median of PoseCheck::least_error_m.
  double pose_s = 0;             ///< For how long poses came,
  double unchecked_s = 0;        ///< and for how much of that no scan could be held against them.
  bool has_map = false;
  std::size_t map_checks = 0;  ///< Those in which enough of the scan lay in the map.
  double median_fit = kNaN;    ///< Of those, like the next.
  double low_fit = kNaN;       ///< One in twenty was worse.
  /// The mean fit in each of up to 60 equal stretches of the checks, by the time of its start.
  std::vector<std::pair<Time, double>> fit_over_time;
  bool pose_may_drift = false;
  std::optional<Pose2> learnt_mount;  ///< If tf gave none, and it is not at the pose itself.
  std::size_t confirmed_steps = 0;    ///< Alarms of the poses alone that were dropped.
  std::array<std::size_t, kAlarmKindNames.size()> alarms{};
};

/// Holds a localizer's pose against the robot's scans and its map, seeing only the past, in bounded
/// memory. It raises `lost` and `slip`, and drops the alarms of the poses alone that the scans
/// explain. docs/lost.md gives the method. Use from one thread at a time.
class PoseMonitor {
 public:
  struct Listeners {
    std::function<void(const Alarm&)> on_alarm;
    std::function<void(const PoseCheck&)> on_check;
  };

  /// A pose that is off by less than `tolerance_m` is not lost.
  PoseMonitor(double tolerance_m, Listeners listeners);
  ~PoseMonitor();

  /// The map in the pose's frame, from now on.
  void set_map(std::shared_ptr<const OccupancyGrid> map);

  /// Says that the pose is an odometry's, which is not lost for having drifted. Then only `slip` is
  /// raised, and no alarm is dropped.
  void allow_drift();

  /// One without a yaw is of no use.
  void add(const Pose& pose);

  /// Takes a masked scan. Its `base_from_scanner` is the mount on the pose's own frame; without
  /// one, that is learnt.
  void add(const Scan& scan, const ScanMatch& match);

  /// Takes an alarm of the poses alone.
  void add(const Alarm& alarm);

  /// Settles open alarms.
  void finish();

  [[nodiscard]] MonitorSummary summary() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace navmend::localization
