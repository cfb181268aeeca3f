#pragma once

#include <array>

#include "navmend/core/fix.hpp"
#include "navmend/gnss/detail/gate.hpp"

namespace navmend::gnss {

/// What the receiver says of its own fixes: accuracy, fix quality, HDOP and satellites.
///
/// Trial outages are scored against the receiver's later fixes, so they cannot see an error that
/// those share. Only the receiver's own word can put that into a bound.
class Reception {
 public:
  /// Takes each measured fix, `dt_s` after the last trusted one. Returns whether its error differs
  /// so much from that of the fix before that the step between them tells no velocity.
  bool add(const Fix& fix, float dt_s, const Gate::Miss& miss) noexcept;

  /// Says that the receiver reports having no fix.
  void lose() noexcept { is_lost_ = true; }

  /// From 1 to 2: how much a prediction's bound is widened, since satellites or HDOP have just got
  /// worse, or the receiver says that it has lost its fix.
  [[nodiscard]] float widening() const noexcept;

  /// The 95% radius of the latest fix's own error, or 0 if the receiver tells nothing of it. It is
  /// the stated accuracy, or what a fall in fix quality or a rise in HDOP implies, if that is more.
  [[nodiscard]] float error_m() const noexcept { return error_m_; }

  /// By how much error_m() is above what has been ordinary in the last minute.
  [[nodiscard]] float error_rise_m() const noexcept;

  /// Whether the error has risen so lately that it is not yet known how the fixes scatter.
  [[nodiscard]] bool has_just_worsened() const noexcept;

  /// How far the fixes scatter since a rise in the error, until the trials know of it; or 0.
  [[nodiscard]] float new_noise_m() const noexcept;

  /// Says that a measured fix ends an outage of this length. `missed_m` is how far it is from the
  /// prediction, if that is beyond the bound; otherwise 0. Call it before add().
  void regain(float outage_s, float missed_m) noexcept;

  /// Live, what to allow for fixes that have only just come back: a factor, and a length.
  [[nodiscard]] float live_widening() const noexcept;
  [[nodiscard]] float return_error_m() const noexcept;

 private:
  struct Level {
    float recent = 0;
    float usual = 0;
  };

  [[nodiscard]] float implied_error_m(const Fix& fix, float dt_s, float jump_m) noexcept;

  std::array<Level, 2> levels_;  ///< HDOP, and the inverse of the satellites.
  float stated_sigma_m_ = 0;
  float range_error_m_ = kInff;  ///< Of the latest kind of fix that was named, and of the best.
  float least_range_error_m_ = kInff;
  float good_hdop_ = 0;
  float seen_s_ = 0;
  float degraded_share_ = 0;  ///< Of the time so far.
  bool is_degraded_ = false;
  float rarity_ = 0;  ///< Of such spells, from 0 to 1, when the present one began.
  float onset_jump_m_ = 0;
  float error_m_ = 0;
  float recent_miss_m_ = 0;
  float since_rise_s_ = kInff;
  float usual_error_m_ = 0;
  float since_return_s_ = kInff;
  float missed_return_m_ = 0;
  bool is_lost_ = false;
};

/// The 95% radius of the sum of two independent errors.
inline float combined_m(float first_m, float second_m) noexcept {
  return second_m > 0 ? std::sqrt(square(first_m) + square(second_m)) : first_m;
}

}  // namespace navmend::gnss
