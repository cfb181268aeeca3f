#pragma once

#include <deque>

#include "track/window.hpp"

namespace navmend::track {

/// The recent poses of one unbroken run, which can be read at any time in between.
class PoseHistory {
 public:
  struct StampedPose {
    Time time;
    Point position;
    double yaw_rad;  ///< Unwrapped along the trail; NaN if unknown.
  };

  /// Keeps at least `span` of the past, in a bounded number of poses.
  explicit PoseHistory(Duration span) : span_(span) {}

  /// Requires a time after the newest.
  void add(Time time, const Point& position, double yaw_rad);

  void clear() { poses_.clear(); }

  /// Takes a jump out: drops the poses between `time` and the newest, and shifts the older ones so
  /// that the way from there is `move`.
  void remove_jump(Time time, const Point& move);

  [[nodiscard]] bool empty() const { return poses_.empty(); }

  // The following require a pose.
  [[nodiscard]] const StampedPose& oldest() const { return poses_.front(); }
  [[nodiscard]] const StampedPose& newest() const { return poses_.back(); }

  /// Linear between poses; the nearest end outside them.
  [[nodiscard]] StampedPose at(Time time) const;

  /// The `length` periods before the newest pose.
  [[nodiscard]] Window window(Duration period, int length) const;

 private:
  Duration span_;
  std::deque<StampedPose> poses_;
};

}  // namespace navmend::track
