#include "lidar/fill/occluded_track.hpp"

#include <algorithm>

namespace navmend::lidar {

using scan2d::Point;
using scan2d::Rigid;
using slam::MatchedScan;

void OccludedTrack::add_particles(Point at, Point velocity, float orbit_rad_per_m,
                                  bool keeps_pace) {
  constexpr float kVeerRad = 0.5F;
  constexpr float kSlowestM = 0.01F;  // A scan.
  velocity = std::max(length(velocity), kSlowestM) * unit(velocity);
  for (const float veer : {-1.0F, -0.5F, 0.0F, 0.5F, 1.0F}) {
    const auto add = [&](float pace, float turn_rad_per_m, float stop_m) {
      const Point step = pace * Rigid({0, 0, kVeerRad * veer}).turn(velocity);
      particles_.push_back({at, step, turn_rad_per_m * length(step), stop_m, keeps_pace});
    };
    for (const float stop_m : {0.3F, 0.6F, 1.0F, 1.5F, 2.2F, 3.2F}) add(1, 0.3F * veer, stop_m);
    for (const float pace : {0.8F, 1.15F, 1.6F}) {
      add(pace, 0, kInff);
      add(pace + 0.1F * veer, orbit_rad_per_m, kInff);
    }
  }
}

void OccludedTrack::update(const MatchedScan& frame, std::vector<Occupant>& occupants) {
  constexpr float kRadiusM = 0.3F;
  constexpr float kFirstSigmaM = 0.15F;
  constexpr float kSigmaPerM =
      0.15F;  // Of the way walked, which covers the room between particles.
  constexpr float kFarthestWayM = 8;
  const Rigid into_scan(frame.reckoned.inverse());
  const std::size_t first = occupants.size();
  for (Particle& particle : particles_) {
    if (particle.is_refuted) continue;
    if (particle.way_m < particle.stops_after_m) {
      particle.at = particle.at + particle.velocity;
      particle.way_m += length(particle.velocity);
      particle.velocity =
          length(particle.velocity) *
          unit(particle.velocity + particle.turn_rad * turned_left(particle.velocity));
    }
    const Point at = particle.keeps_pace ? particle.at : into_scan(particle.at);
    const Occupant occupant{std::atan2(at.y, at.x), length(at),
                            kFirstSigmaM + kSigmaPerM * particle.way_m, 0, first_bearing_rad_};
    particle.is_refuted = particle.way_m > kFarthestWayM ||
                          !(frame.view->clear_across_m(at, kRadiusM) < occupant.range_m + kRadiusM);
    if (!particle.is_refuted) occupants.push_back(occupant);
  }

  existence_ *= survival_;
  const auto hidden = static_cast<float>(occupants.size() - first);
  const float real = existence_ * hidden / static_cast<float>(particles_.size());
  probability_ = real / (real + 1 - existence_);
  for (std::size_t i = first; i < occupants.size(); ++i)
    occupants[i].probability = probability_ / hidden;
}

float OccludedTrack::nearest_m(const MatchedScan& frame, Point to) const {
  const Point reckoned = Rigid(frame.reckoned)(to);
  float least_m = kInff;
  for (const Particle& particle : particles_) {
    least_m = std::min(least_m, length(particle.at - (particle.keeps_pace ? to : reckoned)));
  }
  return least_m;
}

}  // namespace navmend::lidar
