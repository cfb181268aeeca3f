#pragma once

#include <vector>

#include "lidar/fill/occluded_track.hpp"
#include "lidar/fill/visibility.hpp"

namespace navmend::lidar {

/// Tracks small moving objects, such as people, by nearest-neighbour association. No view shows
/// what has walked into a blind sector, but it was seen on its way there.
class ObjectTracker {
 public:
  /// Takes each scan in turn, with its references, best first. Returns where objects may be in it.
  std::vector<Occupant> update(const slam::MatchedScan& frame,
                               const std::vector<ReferenceView>& references, float reach_m);

 private:
  /// A small surface, or a few that are close together.
  struct Detection {
    scan2d::Point at;
    bool is_new;  ///< Other views saw free space there.
  };

  /// A place and a velocity in metres a scan.
  struct Motion {
    void add(scan2d::Point seen, int scans, float gain);

    scan2d::Point at;
    scan2d::Point velocity{};
  };

  struct Track {
    /// That it is a moving object: up to 1, once it has come some way.
    [[nodiscard]] float existence() const;

    /// Looks whether a place that it has left, in the view's frame, is empty.
    void check_trail(const scan2d::View& view, scan2d::Point left);

    Motion reckoned;  ///< In the frame of MatchedScan::reckoned,
    Motion relative;  ///< and in the scanner's.

    scan2d::Point milestone;  ///< Where it was a short way back.
    float first_bearing_rad;
    float movement = 0;  ///< The evidence that it moves, up to 1.
    float jitter_m = 0;  ///< The mean distance from where it was expected.

    int milestones = 0;
    int detections = 1;
    int missed = 0;   ///< Scans since the last detection,
    int unmoved = 0;  ///< and since the last that was new.
  };

  std::vector<Detection> detect(const slam::MatchedScan& frame,
                                const std::vector<ReferenceView>& references, float reach_m);
  /// Removes the detections that it gives to tracks.
  void associate(const slam::MatchedScan& frame, std::vector<Detection>& detections);
  /// Ends the occluded track that a young one from `start` continues, if there is one.
  void reacquire(const slam::MatchedScan& frame, scan2d::Point start, Track& track);
  void occlude(const slam::MatchedScan& frame, const Track& track);

  std::vector<Track> tracks_;
  std::vector<OccludedTrack> occluded_;
  std::vector<ReferenceView> asked_;
  VisibilityQuery query_;
};

/// For each beam of a gap, the chance that an occupant stops it short of `ranges_m`. The beams are
/// spread evenly over `gap`.
std::vector<float> chances_blocked(const std::vector<Occupant>& occupants, const BearingMask& gap,
                                   bool trial, const std::vector<float>& ranges_m);

}  // namespace navmend::lidar
