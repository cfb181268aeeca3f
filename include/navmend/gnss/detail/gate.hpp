#pragma once

#include <cstdint>

#include "navmend/gnss/detail/fix_step.hpp"

namespace navmend::gnss {

enum class FixStatus : std::uint8_t {
  kTrusted,
  kStale,      ///< The position repeats although the robot moves.
  kJump,       ///< No vehicle could have got there from the last trusted fix.
  kRestart,    ///< Trusted, although a jump lies between it and the last trusted fix.
  kOutOfTurn,  ///< Stamped no later than the fix before it. Not suspect, but not learnt from.
  kNotMeasured
};

constexpr bool is_trusted(FixStatus status) noexcept {
  return status == FixStatus::kTrusted || status == FixStatus::kRestart;
}
constexpr bool is_suspect(FixStatus status) noexcept {
  return status == FixStatus::kStale || status == FixStatus::kJump;
}

/// Tells wrong fixes from good ones, by what a vehicle can do and by the receiver's usual noise.
///
/// Fixes after a jump form a candidate track. It takes over once it has lasted longer than the
/// trusted track since its last outage, or a second per 20 m of the jump, or `max_distrust_s`. In
/// towns most jumps are the receiver correcting itself, so once some have lasted, like ones are
/// taken at once.
class Gate {
 public:
  explicit Gate(float max_distrust_s) noexcept : max_distrust_s_(max_distrust_s) {}

  /// Takes every measured fix. `repeats` says that its position equals that of the one before.
  /// After a trusted fix, the caller counts steps from that one.
  FixStatus classify(const FixStep& step, bool repeats) noexcept;

  /// After kRestart: when the track that took over began.
  [[nodiscard]] Time trusted_since() const noexcept { return trusted_.since; }

  /// The size of the jump that is not yet accepted or refuted, or 0.
  [[nodiscard]] float pending_jump_m() const noexcept { return has_candidate_ ? jump_m_ : 0; }

  /// How far a fix was from its track. 0 after a gap, and for one that was not trusted.
  struct Miss {
    float size_m = 0;
    bool is_unusual = false;
  };
  [[nodiscard]] const Miss& last_miss() const noexcept { return last_miss_; }

 private:
  struct Track {
    Time since;
    Time time;
    Vec2 at_m;
    Vec2 velocity_mps = kNoVec2;

    [[nodiscard]] float miss_m(const FixStep& step) const noexcept;
    [[nodiscard]] float reach_m(const FixStep& step) const noexcept;
    void extend(const FixStep& step) noexcept;
  };

  [[nodiscard]] bool is_stale(const FixStep& step) const noexcept;
  FixStatus trust(const FixStep& step, FixStatus status) noexcept;
  FixStatus follow_candidate(const FixStep& step, bool follows_candidate, float miss_m) noexcept;

  float max_distrust_s_;
  Track trusted_;
  Track candidate_;
  bool has_candidate_ = false;
  Time suspect_since_;
  Time changed_;  ///< When the position last differed from the one before.
  float jump_m_ = 0;
  Miss last_miss_;
  float lasting_jump_m_ = 0;  ///< Jumps up to this size have lasted of late.
  float noise_m_ = 3;         ///< The mean miss from one epoch to the next.
  float resolution_m_ = 2;    ///< The least step seen; 3 decimals of minutes give 1.85 m.
};

}  // namespace navmend::gnss
