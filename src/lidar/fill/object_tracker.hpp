#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "lidar/fill/visibility.hpp"

namespace navmend::lidar {

/// Where something that went out of sight, such as a person, may be by now.
struct OccludedTrack {
  /// The chance that it hits a ray short of `range_m`.
  [[nodiscard]] float blocks(scan2d::Point start, scan2d::Point direction, float range_m) const;

  scan2d::Point at;
  float spread_m;  ///< One sigma.
  float belief;    ///< Up to 1, for a thing that was seen to walk some way.
};

/// Follows, from scan to scan, the small things that stand where other views saw free space. No
/// view shows what has walked into a blind sector, but it was seen on its way there.
class ObjectTracker {
 public:
  /// A scan's number, and its pose in a frame that may drift but does not jump.
  struct Moment {
    std::int64_t scan;
    Pose2 pose;
  };

  /// Takes each scan in turn, with its references, best first.
  void add(const Moment& now, const scan2d::View& view,
           const std::vector<ReferenceView>& references, float reach_m);

  /// Drops what only scans before this one need.
  void forget_before(std::int64_t scan);

  /// In the frame of that scan. What lay within the mask counts as not seen.
  [[nodiscard]] std::vector<OccludedTrack> occluded_tracks(const Moment& now,
                                                           const BearingMask& mask) const;

 private:
  /// One thing in one scan.
  struct Detection {
    std::int64_t scan;
    scan2d::Point at;
    float bearing_rad;
    float next_bearing_rad = kNaNf;  ///< Of its next detection, if there is one.
    scan2d::Point velocity{};        ///< In metres a scan,
    int steps = 0;                   ///< as the mean of so many steps.
  };

  /// In the frame of the view.
  std::vector<scan2d::Point> spot(const scan2d::View& view,
                                  const std::vector<ReferenceView>& references, float reach_m);
  void link_to_past(Detection& detection);

  std::deque<Detection> detections_;  ///< In the order of their scans.
  std::vector<ReferenceView> asked_;
  VisibilityQuery query_;
};

}  // namespace navmend::lidar
