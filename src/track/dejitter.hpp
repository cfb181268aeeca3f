#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "track/window.hpp"

namespace navmend::track {

/// Gives poses that were measured evenly, but stamped as they arrived in bursts, their even times
/// back. Any other stream keeps its stamps, and so do bursts in which the robot moves as little as
/// their stamps say.
class Dejitter {
 public:
  enum class Continuity : std::uint8_t {
    kGoesOn,
    kAnew,  ///< The time base has changed, between stamps and even times.
    kHole,
  };

  struct EvenTime {
    Time time;
    Continuity continuity = Continuity::kGoesOn;
  };

  /// A pose that is to be skipped gets a time that is not after the last.
  EvenTime next(Time stamp, const Point& position);

 private:
  /// The poses that came close together after a gap; in an even stream, each pose by itself.
  struct Burst {
    double gap_s = 0;
    Point across = Point::Zero();  ///< The move over the gap,
    Point within = Point::Zero();  ///< and the last one within.
    double span_s = 0;
    int samples = 0;  ///< Its poses, with those that were lost before them.
    bool is_crowded = false;
    double lag_s = 0;  ///< Of its last pose's stamp, behind that pose's even time.
  };

  void test_stamps_against_motion();
  void estimate_interval();
  [[nodiscard]] bool follows_loss(double gap_s) const;
  [[nodiscard]] int samples_in(const Point& move, double lag_s) const;
  Continuity open_burst(double gap_s, const Point& move);

  std::deque<Burst> bursts_;
  int crowded_bursts_ = 0;
  int votes_for_stamps_ = 0;  ///< Above zero, the motion has shown that the stamps are right.
  bool restamps_ = false;
  double interval_s_ = 0;
  double usual_gap_s_ = 0;

  std::optional<Time> stamp_;  ///< Of the last pose, like the following.
  Time time_;
  Point position_ = Point::Zero();
  Point stride_ = Point::Zero();
};

}  // namespace navmend::track
