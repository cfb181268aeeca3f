#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "navmend/gnss/detail/offline/epoch.hpp"

namespace navmend::gnss {

/// What the offline bridge keeps of an epoch.
struct TrackPoint {
  explicit TrackPoint(const FixEpoch& epoch);

  Fix fix;
  bool trusted;
  bool jumped;   ///< A jump lies between it and the trusted fix before it.
  bool shifted;  ///< That, or a change in the receiver's error.
  std::shared_ptr<const InertialEpoch> inertial;
};

using FixTrack = std::vector<TrackPoint>;

/// The dead-reckoned path between two fixes, east and north of the first. It drifts, but smoothly,
/// so its departures from a cubic are the robot's own.
class ReckonedPath {
 public:
  static constexpr std::size_t kTerms = 5;

  struct Bends {
    Vec2 base_m;  ///< From the path's own cubic to the path.
    std::array<Vec2, kTerms> terms_m;
  };

  /// Empty unless the sensors, or at least the wheels, gave readings throughout.
  static std::optional<ReckonedPath> between(const FixTrack& track, std::size_t before,
                                             std::size_t after);

  /// `bulge_m` is how far the cubic through the fixes is from their chord at that time.
  [[nodiscard]] Bends at(Time time, Vec2 bulge_m) const;

  /// Of the time in motion. If the robot never moved, of the whole time.
  [[nodiscard]] float share(Time time) const { return mark_at(time).moving_s / moving_s(); }
  [[nodiscard]] float moving_s() const { return marks_.back().moving_s; }
  [[nodiscard]] Vec2 chord_m() const { return marks_.back().fused_m; }

  /// The furthest that the path gets from steady motion along its chord.
  [[nodiscard]] float bulge_m() const;

  /// The aid that best explains why the path misses the far end by this much.
  [[nodiscard]] Aid aid_to_blame(Vec2 missed_m) const;

 private:
  struct Mark {
    Time time;
    float moving_s;
    Vec2 fused_m;
    Vec2 sensed_m;  ///< Less fused_m.
    Vec2 velocity_mps;
  };

  [[nodiscard]] Mark mark_at(Time time) const;

  std::vector<Mark> marks_;
  SensorSet sensors_ = 0;
};

}  // namespace navmend::gnss
