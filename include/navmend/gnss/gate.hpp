#pragma once

#include <cstdint>

#include "navmend/gnss/step.hpp"

namespace navmend::gnss {

enum class Verdict : std::uint8_t {
  kTrusted,
  kStale,      ///< The position repeats although the robot moves.
  kJump,       ///< No vehicle could have got there from the last trusted fix.
  kRestart,    ///< Trusted, although a jump lies between it and the last trusted fix.
  kOutOfTurn,  ///< Stamped no later than the fix before it. Not suspect, but not learnt from.
  kNotMeasured
};

constexpr bool is_trusted(Verdict verdict) noexcept {
  return verdict == Verdict::kTrusted || verdict == Verdict::kRestart;
}
constexpr bool is_suspect(Verdict verdict) noexcept {
  return verdict == Verdict::kStale || verdict == Verdict::kJump;
}

/// Tells wrong fixes from good ones, by what a vehicle can do and by the receiver's usual noise.
///
/// Fixes after a jump form a rival track. It takes over once it has lasted longer than the trusted
/// track since its last outage, or a second per 20 m of the jump, or `max_distrust_s`. In towns
/// most jumps are the receiver correcting itself, so once some have lasted, like ones are taken at
/// once.
class Gate {
 public:
  explicit Gate(float max_distrust_s) noexcept : max_distrust_s_(max_distrust_s) {}

  /// Takes every measured fix. `repeats` says that its position equals that of the one before.
  /// After a trusted fix, the caller counts steps from that one.
  Verdict judge(const Step& step, bool repeats) noexcept;

  /// After kRestart: when the track that took over began.
  [[nodiscard]] Time trusted_since() const noexcept { return trusted_.since; }

  /// The size of the jump that is in doubt, or 0.
  [[nodiscard]] float doubt_m() const noexcept { return in_doubt_ ? jump_m_ : 0; }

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

    [[nodiscard]] float miss_m(const Step& step) const noexcept;
    [[nodiscard]] float reach_m(const Step& step) const noexcept;
    void extend(const Step& step) noexcept;
  };

  [[nodiscard]] bool is_stale(const Step& step) const noexcept;
  Verdict trust(const Step& step, Verdict verdict) noexcept;
  Verdict doubt(const Step& step, bool follows_rival, float miss_m) noexcept;

  float max_distrust_s_;
  Track trusted_;
  Track rival_;
  bool in_doubt_ = false;
  Time doubt_since_;
  Time changed_;  ///< When the position last differed from the one before.
  float jump_m_ = 0;
  Miss last_miss_;
  float lasting_jump_m_ = 0;  ///< Jumps up to this size have lasted of late.
  float noise_m_ = 3;         ///< The mean miss from one epoch to the next.
  float resolution_m_ = 2;    ///< The least step seen; 3 decimals of minutes give 1.85 m.
};

}  // namespace navmend::gnss
