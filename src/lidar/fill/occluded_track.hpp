#pragma once

#include <vector>

#include "navmend/slam/detail/scan_matcher.hpp"

namespace navmend::lidar {

/// A place where a tracked object may be, as seen from the scanner.
struct Occupant {
  float bearing_rad;
  float range_m;
  float sigma_m;
  float probability;
  float first_bearing_rad;  ///< Where its track began. A trial that hides that never saw it come.
};

/// An object that went out of sight, as a Bernoulli particle filter (Ristic, Vo, Vo and Farina,
/// 2013). The particles walk on, veer, or stop on the way. Those that a scan sees through are
/// refuted, so if nobody comes out of a sector, the belief gathers on those that stopped inside.
class OccludedTrack {
 public:
  /// `existence` is the probability that it is a real object, and `survival` what each scan leaves
  /// of that.
  OccludedTrack(float existence, float survival, float first_bearing_rad)
      : existence_(existence), survival_(survival), first_bearing_rad_(first_bearing_rad) {}

  /// Adds particles that start at `at`, with about this velocity in metres a scan. Both are in the
  /// frame of MatchedScan::reckoned or, for an object that `keeps_pace`, in the scanner's. Some go
  /// round the robot, along a curve of `orbit_rad_per_m`.
  void add_particles(scan2d::Point at, scan2d::Point velocity, float orbit_rad_per_m,
                     bool keeps_pace);

  /// Moves on to the next scan, and appends where the object may be in it.
  void update(const slam::MatchedScan& frame, std::vector<Occupant>& occupants);

  /// From a point in the scanner's frame to the nearest particle. A refuted particle stays where it
  /// came into view, since that is where the object would show.
  [[nodiscard]] float nearest_m(const slam::MatchedScan& frame, scan2d::Point to) const;

  /// That it is real and still out of sight, after the last update().
  [[nodiscard]] float probability() const { return probability_; }

 private:
  struct Particle {
    scan2d::Point at;
    scan2d::Point velocity;
    float turn_rad;  ///< A scan.
    float stops_after_m;
    bool keeps_pace;
    float way_m = 0;
    bool is_refuted = false;
  };

  std::vector<Particle> particles_;
  float existence_;
  float survival_;
  float probability_ = 1;
  float first_bearing_rad_;
};

}  // namespace navmend::lidar
