#pragma once

#include <optional>
#include <vector>

#include "lidar/blind/echo_fit.hpp"

namespace navmend::lidar {

/// Learns, from the scans so far, where the body echoes in a sector that was given without ranges.
///
/// Until the scene has moved, a steady range may also be a wall beside a parked robot. So at first
/// it only tells what is nearer than the body: the farthest steady range so far. Once an echo has
/// lasted while the scene moved past, its bands get a far end too.
class EchoLearner {
 public:
  EchoLearner(const Sector& sector, double max_body_m) : sector_(sector), max_body_m_(max_body_m) {}

  /// Takes a scan on the given fan, which is always the same. Returns the bands when they change.
  std::optional<Body> add(const BeamFan& fan, const Ranges& ranges_m, bool is_view);

 private:
  [[nodiscard]] std::vector<BeamEcho> fit(const std::vector<Ranges>& scans) const;
  std::optional<Body> learn_at_rest(const BeamFan& fan);
  std::optional<Body> learn_from_views(const BeamFan& fan);

  Sector sector_;
  double max_body_m_;
  bool has_moved_ = false;
  std::vector<std::size_t> beams_;
  std::vector<Ranges> scans_;  ///< Those since the last fit, with only the sector's beams.
  std::vector<Ranges> views_;
  std::vector<BeamEcho> echoes_;  ///< One for each of the sector's beams.
};

}  // namespace navmend::lidar
