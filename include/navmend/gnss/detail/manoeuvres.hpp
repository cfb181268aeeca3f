#pragma once

#include "navmend/gnss/detail/vec2.hpp"

namespace navmend::gnss {

/// Keeps room in a bound for manoeuvres that the trial outages cannot have shown: a parked robot
/// setting off, the first turn, and the first stop.
class UntriedManoeuvres {
 public:
  /// Takes the speed, the mean velocity of the last seconds, and the usual error of a prediction
  /// over a second.
  void add(float speed_mps, Vec2 mean_mps, float noise_m, float dt_s) noexcept;

  /// How far each may take the robot from its prediction in `age_s`. 0 where the trials know it.
  [[nodiscard]] float setting_off_m(float age_s) const noexcept;
  [[nodiscard]] float first_turn_m(float age_s) const noexcept;
  [[nodiscard]] float first_stop_m(float age_s) const noexcept;

 private:
  [[nodiscard]] float first_manoeuvre_m(float age_s, float reach) const noexcept;

  float rest_share_ = 1;  ///< Of the last seconds.
  float speed_mps_ = 0;
  float smooth_speed_mps_ = 0;
  float top_speed_mps_ = 0;
  float moved_s_ = 0;
  Vec2 first_heading_;
  int starts_ = 0;
  bool is_moving_ = false;
  bool has_turned_ = false;
  bool has_slowed_ = false;
};

}  // namespace navmend::gnss
