#pragma once

#include <optional>
#include <vector>

#include "navmend/data/scan.hpp"

namespace navmend::lidar {

/// A scan's measured ranges on a fixed fan: +inf for no range, -inf for too close, and NaN outside
/// the scan's own fan.
using Ranges = std::vector<float>;

/// A scan of another fan gives its nearest beams.
void resample(const Scan& scan, const BeamFan& fan, Ranges& ranges_m);

/// Picks the *views*: scans in which most of the scene has changed since the last view, and the
/// robot has moved if odometry says either way. A standing scanner gives one view however long it
/// stands, and so does a drive along a bare corridor.
class ViewFilter {
 public:
  /// A steady range up to `max_body_m` may be the body, so it does not count as unchanged scene.
  explicit ViewFilter(double max_body_m) : max_body_m_(max_body_m) {}

  /// Whether the scan is a new view.
  bool add(const Ranges& ranges_m, const std::optional<Pose2>& pose);

 private:
  [[nodiscard]] bool scene_has_changed(const Ranges& ranges_m) const;

  double max_body_m_;
  Ranges view_m_;
  std::optional<Pose2> view_pose_;
};

/// Keeps up to `capacity` of the values that it is given, evenly spread over all of them.
template <class Value>
class EvenSample {
 public:
  /// The capacity is even.
  explicit EvenSample(std::size_t capacity) : capacity_(capacity) {}

  void add(const Value& value) {
    if (offered_++ % stride_ != 0) return;
    values_.push_back(value);
    if (values_.size() < capacity_) return;
    for (std::size_t i = 1; i < capacity_ / 2; ++i) values_[i] = std::move(values_[2 * i]);
    values_.resize(capacity_ / 2);
    stride_ *= 2;
  }

  [[nodiscard]] const std::vector<Value>& values() const { return values_; }

 private:
  std::size_t capacity_;
  std::size_t offered_ = 0;
  std::size_t stride_ = 1;
  std::vector<Value> values_;
};

}  // namespace navmend::lidar
