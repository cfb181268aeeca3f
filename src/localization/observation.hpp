#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "localization/likelihood_field.hpp"

namespace navmend::localization {

/// The watched pose beside one scan. All poses are the scanner's.
struct Observation {
  Time time;
  double interval_s = 0;               ///< Since the observation before, like the next five.
  Pose2 step;                          ///< By scan matching.
  std::array<double, 9> covariance{};  ///< Of that step.
  bool breaks = false;                 ///< A scan matched far worse than those before it.
  double slack_m = 0;  ///< By how much the step may be off beyond that, and always the same way.
  double slack_rad = 0;
  Pose2 pose;  ///< As the localizer has it.
  std::optional<Pose2> odometry;
  Points points;
};

/// Whether something has been so for a while without a pause.
class Persistence {
 public:
  /// Returns the seconds for which it has been so; negative if it is not.
  double add(Time time, bool is_so) {
    if (!is_so || time < since_.value_or(time)) since_.reset();
    if (!is_so) return -1;
    if (!since_) since_ = time;
    return to_seconds(time - *since_);
  }

  [[nodiscard]] const std::optional<Time>& since() const { return since_; }

 private:
  std::optional<Time> since_;
};

/// How far apart two poses are, where a wrong heading counts as the arc at 1.3 m.
inline double error_m(const Pose2& a, const Pose2& b) {
  return std::max(std::hypot(a.x_m - b.x_m, a.y_m - b.y_m),
                  1.3 * std::abs(wrap_angle(a.yaw_rad - b.yaw_rad)));
}

/// Whether a return lies beyond those who may crowd round the robot.
inline bool is_beyond_people(Point point) { return std::abs(point) > 1.4F; }

}  // namespace navmend::localization
