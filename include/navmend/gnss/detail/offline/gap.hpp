#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <optional>
#include <utility>

#include "navmend/gnss/detail/offline/reckoned_path.hpp"

namespace navmend::gnss {

/// The stretch between two trusted fixes of a track, and how the robot moved on both sides of it.
/// Positions are in metres from the first of the two.
///
/// The path through it is the cubic Hermite curve that meets both ends' velocities, plus a weighted
/// sum of corrections. With sensors, it takes the bends of the dead-reckoned path instead, and the
/// cubic only closes what that path misses. Which weights suit a receiver and a vehicle is for
/// Smoother to learn.
class Gap {
 public:
  static constexpr std::size_t kTermsPerEnd = 12;
  static constexpr std::size_t kTerms = 2 * kTermsPerEnd + 2 + ReckonedPath::kTerms;

  /// The path at one time.
  struct Candidates {
    Vec2 chord_m;  ///< On the straight line.
    Vec2 base_m;
    Vec2 ahead;  ///< The direction of travel.
    std::array<Vec2, kTerms> terms_m;
  };

  /// What a gap is bridged from, beside the positions.
  struct Inputs {
    std::bitset<2> doppler = 0b11;  ///< The receiver's velocity, at each end.
    bool sensors = false;

    [[nodiscard]] auto tied() const { return std::pair(doppler.to_ulong(), sensors); }
  };

  /// Measures of how hard the robot manoeuvred in a gap, each blind to some manoeuvres.
  using Manoeuvre = std::array<float, 4>;

  Gap(const FixTrack& track, std::size_t before, std::size_t after, float period_s,
      const Inputs& wanted);
  Gap(const FixTrack& track, std::size_t before, std::size_t after, float period_s)
      : Gap(track, before, after, period_s, Inputs{}) {}

  /// Those of the wanted that the track has.
  [[nodiscard]] Inputs inputs() const {
    return {std::bitset<2>().set(0, ends_[0].has_doppler).set(1, ends_[1].has_doppler), is_aided()};
  }

  /// Whether sensors were asked for, and gave readings throughout.
  [[nodiscard]] bool is_aided() const { return reckoned_.has_value(); }

  [[nodiscard]] Candidates at(Time time) const;

  /// From 0 at the first end to 1 at the other.
  [[nodiscard]] float share(Time time) const;

  /// How far the ends are from steady motion along the chord, as a length.
  [[nodiscard]] float unsteadiness_m() const;

  [[nodiscard]] const Manoeuvre& manoeuvre() const { return manoeuvre_; }

  /// How far dead reckoning ends from the far end, and the aid that is the likely cause. The second
  /// requires is_aided().
  [[nodiscard]] float closure_error_m() const;
  [[nodiscard]] Aid aid_to_blame() const;

  /// From where the ends' mean velocity leads to the other end.
  [[nodiscard]] Vec2 misclosure_m() const;

  /// What an error in the positions at one end may add in mid-gap, through that end's velocity.
  [[nodiscard]] float error_gain(std::size_t end) const;

  /// On the straight line between the nearest heights on either side.
  [[nodiscard]] float alt_m(Time time) const;

  [[nodiscard]] float length_m() const { return chord_m_.norm(); }
  [[nodiscard]] float duration_s() const { return duration_s_; }
  [[nodiscard]] const Plane& plane() const { return plane_; }

 private:
  static constexpr std::array<int, 4> kStrides = {1, 2, 4, 10};

  /// One side. Velocities point forward in time, and the lists lead away from the gap.
  struct End {
    bool has_doppler = false;
    Vec2 velocity_mps;
    Vec2 mean_mps;                                 ///< Over a few strides, so with less noise.
    Vec2 heading;                                  ///< Also at rest; zero if unknown.
    std::array<Vec2, kStrides.size()> change_mps;  ///< The velocity there, less the end's.
    std::array<Vec2, kStrides.size()> slip_m;      ///< Where that fix puts the end, from the end.
    Time alt_time;
    float alt_m = kNaNf;
  };

  [[nodiscard]] End study_end(const FixTrack& track, std::size_t end, int outward, bool use_doppler,
                              bool is_retry = false) const;
  [[nodiscard]] Manoeuvre measure_manoeuvre() const;
  [[nodiscard]] Vec2 along_road_m(float share, float reach) const;

  Plane plane_;
  Time start_;
  float duration_s_;
  float stride_s_;
  Vec2 chord_m_;
  std::array<End, 2> ends_;
  std::optional<ReckonedPath> reckoned_;
  Manoeuvre manoeuvre_;
};

}  // namespace navmend::gnss
