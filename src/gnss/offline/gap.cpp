#include "navmend/gnss/detail/offline/gap.hpp"

#include <algorithm>

namespace navmend::gnss {
namespace {

constexpr float kClearSpeedMps = 0.5F;  // Slower than this, a velocity tells no heading.
constexpr float kStridesPerGap = 4;     // Around a short gap, a fast receiver is read more finely.
constexpr float kAidedUnsteadinessShare = 0.2F;  // Sensors see most of a manoeuvre.
constexpr std::size_t kMeanStride = 2;
constexpr float kCornerSine = 0.3F;      // Headings that differ less meet at no clear corner.
constexpr float kFirstRoadShare = 0.5F;  // Of the road's curve in the path, before any tuning.

/// The share of a way of `length_m` that is covered at `share` of the time, with the least
/// acceleration that meets both ends' speeds and never reverses.
float share_of_way(float share, float duration_s, float from_mps, float to_mps, float length_m) {
  const float from = from_mps * duration_s / length_m;
  const float to = to_mps * duration_s / length_m;
  const float rest = 1 - share;
  if (from + to - std::sqrt(from * to) <= 3) {
    return share * (share + share * rest * (2 - to) + rest * rest * from);
  }
  // The robot brakes, waits and sets off again. Each takes a time that goes with the speed's root.
  const float from_weight = from * std::sqrt(from);
  const float total = from_weight + to * std::sqrt(to);
  const auto left = [&](float speed, float elapsed) {
    const float left_share = std::max(1 - elapsed * total / (3 * std::sqrt(speed) + 1e-9F), 0.0F);
    return left_share * left_share * left_share;
  };
  const float first = from_weight / total;
  return first * (1 - left(from, share)) + (1 - first) * left(to, rest);
}

}  // namespace

Gap::Gap(const FixTrack& track, std::size_t before, std::size_t after, float period_s,
         const Inputs& wanted)
    : plane_({track[before].fix.lat_deg, track[before].fix.lon_deg}),
      start_(track[before].fix.time),
      duration_s_(seconds(track[after].fix.time - start_)),
      stride_s_(std::max(period_s, std::min(duration_s_ / kStridesPerGap, 1.0F))),
      chord_m_(plane_.offset_m(plane_.locate(track[after].fix))),
      ends_{study_end(track, before, -1, wanted.doppler[0]),
            study_end(track, after, 1, wanted.doppler[1])},
      reckoned_(wanted.sensors ? ReckonedPath::between(track, before, after) : std::nullopt),
      manoeuvre_(measure_manoeuvre()) {}

Gap::End Gap::study_end(const FixTrack& track, std::size_t end, int outward, bool use_doppler,
                        bool is_retry) const {
  const Fix& own = track[end].fix;
  const Vec2 own_m = plane_.offset_m(plane_.locate(own));
  const Vec2 own_mps = use_doppler ? plane_.velocity_mps(own) : kNoVec2;
  End side;
  side.has_doppler = own_mps.is_finite();
  side.mean_mps = side.velocity_mps = own_mps.is_finite() ? own_mps : chord_m_ / duration_s_;
  side.alt_time = own.time;
  side.alt_m = static_cast<float>(own.alt_m);

  // Walks outward, and carries the end's position along by the Doppler velocity.
  struct Mark {
    float time_s = 0;
    Vec2 at_m;
  };
  Mark last = {0, own_m};
  Mark marked = last;
  Vec2 last_mps = own_mps;
  Vec2 carried_m = own_m;
  Vec2 slip_sum_m;
  float slips = 0;
  std::size_t stride = 0;
  bool crossed_jump = outward < 0 && track[end].shifted;
  for (std::size_t i = end + outward; i < track.size() && stride < kStrides.size(); i += outward) {
    const TrackPoint& point = track[i];
    if (!point.trusted) continue;
    const Mark mark = {seconds(point.fix.time - own.time),
                       plane_.offset_m(plane_.locate(point.fix))};
    // Fixes beyond a change in the receiver's error still tell a velocity, if no nearer ones do.
    const TrackPoint& later = outward > 0 ? point : track[i + 1];
    if (stride == 0 && !side.has_doppler && later.shifted && !later.jumped &&
        std::abs(seconds(point.fix.time - own.time)) <= stride_s_ && !is_retry) {
      return study_end(track, i, outward, use_doppler, /*is_retry=*/true);
    }
    if (crossed_jump || (outward > 0 && point.shifted) ||
        std::abs(mark.time_s - last.time_s) > 3.1F * stride_s_)
      break;
    crossed_jump = outward < 0 && point.shifted;
    if (!std::isfinite(side.alt_m)) {
      side.alt_time = point.fix.time;
      side.alt_m = static_cast<float>(point.fix.alt_m);
    }

    const Vec2 point_mps = plane_.velocity_mps(point.fix);
    const bool has_doppler = point_mps.is_finite() && last_mps.is_finite() && own_mps.is_finite();
    carried_m += has_doppler ? (point_mps + last_mps) * (0.5F * (mark.time_s - last.time_s))
                             : mark.at_m - last.at_m;
    slip_sum_m += mark.at_m - carried_m;
    ++slips;
    last = mark;
    last_mps = point_mps;
    if (std::abs(mark.time_s) < (static_cast<float>(kStrides[stride]) - 0.25F) * stride_s_)
      continue;

    const Vec2 stepped_mps = (mark.at_m - marked.at_m) / (mark.time_s - marked.time_s);
    if (stride == 0 && !own_mps.is_finite()) side.velocity_mps = stepped_mps;
    if (stride <= kMeanStride) side.mean_mps = (mark.at_m - own_m) / mark.time_s;
    const Vec2 there_mps = has_doppler ? point_mps : stepped_mps;
    if (side.heading.norm2() == 0 && there_mps.norm() > kClearSpeedMps)
      side.heading = there_mps / there_mps.norm();
    std::fill(side.change_mps.begin() + stride, side.change_mps.end(),
              there_mps - side.velocity_mps);
    const Vec2 slip_m = own_mps.is_finite()
                            ? slip_sum_m / slips
                            : mark.at_m - own_m - chord_m_ * (mark.time_s / duration_s_);
    std::fill(side.slip_m.begin() + stride, side.slip_m.end(), slip_m);
    marked = mark;
    ++stride;
  }
  const float speed_mps = side.velocity_mps.norm();
  if (speed_mps > kClearSpeedMps) side.heading = side.velocity_mps / speed_mps;
  return side;
}

// A curve that leaves and arrives along the ends' headings, whatever their speeds, driven at the
// speeds' own pace. With `reach` 2/3 it is a smooth bend; with more it is a street corner.
Vec2 Gap::along_road_m(float share, float reach) const {
  constexpr int kPieces = 12;
  const float chord = chord_m_.norm();
  const Vec2 from = ends_[0].heading;
  const Vec2 to = ends_[1].heading;
  std::array<float, 2> handles_m = {chord / 3, chord / 3};
  if (const float sine = cross(from, to); std::abs(sine) > kCornerSine) {
    const std::array<float, 2> legs_m = {cross(chord_m_, to) / sine, cross(from, chord_m_) / sine};
    if (std::min(legs_m[0], legs_m[1]) > 0 && std::max(legs_m[0], legs_m[1]) < 1.2F * chord) {
      handles_m = {reach * legs_m[0], reach * legs_m[1]};
    }
  }
  const Vec2 first_m = from * handles_m[0];
  const Vec2 second_m = chord_m_ - to * handles_m[1];
  const auto point_m = [&](float u) {
    return (first_m * (1 - u) + second_m * u) * (3 * u * (1 - u)) + chord_m_ * (u * u * u);
  };
  std::array<float, kPieces + 1> way_m{};
  for (int i = 1; i <= kPieces; ++i) {
    const float u = static_cast<float>(i) / kPieces;
    way_m[i] = way_m[i - 1] + (point_m(u) - point_m(u - 1.0F / kPieces)).norm() + 1e-4F;
  }
  const float gone_m = way_m.back() * share_of_way(share, duration_s_, ends_[0].velocity_mps.norm(),
                                                   ends_[1].velocity_mps.norm(), way_m.back());
  int piece = 0;
  while (piece + 1 < kPieces && way_m[piece + 1] < gone_m) ++piece;
  const float within = (gone_m - way_m[piece]) / std::max(way_m[piece + 1] - way_m[piece], 1e-4F);
  return point_m((static_cast<float>(piece) + within) / kPieces);
}

float Gap::share(Time time) const { return seconds(time - start_) / duration_s_; }

Gap::Candidates Gap::at(Time time) const {
  // Time counts only while the robot moves, so the path stands still when it does.
  const float s = reckoned_ ? reckoned_->share(time) : share(time);
  const float span_s = reckoned_ ? reckoned_->moving_s() : duration_s_;
  const Vec2 chord_mps = chord_m_ / span_s;
  Candidates made;
  made.chord_m = made.base_m = chord_m_ * s;
  Vec2 velocity_mps = chord_mps;
  auto* term = made.terms_m.data();
  for (const End& end : ends_) {
    const bool is_first = &end == ends_.data();
    const float near = is_first ? s : 1 - s;
    const float far = 1 - near;
    const float cubic_s = (is_first ? span_s : -span_s) * near * far * far;
    const float brief_s = cubic_s * far * far * far;
    const Vec2 excess_mps = end.velocity_mps - chord_mps;
    made.base_m += excess_mps * cubic_s;
    velocity_mps += excess_mps * (far * (1 - 3 * near));
    const std::array<Vec2, kTermsPerEnd> terms_m = {
        excess_mps * cubic_s,
        excess_mps * brief_s,
        excess_mps * ((is_first ? span_s : -span_s) * near * near * far),
        end.change_mps[0] * cubic_s,
        end.change_mps[1] * cubic_s,
        end.change_mps[1] * brief_s,
        end.change_mps[2] * cubic_s,
        end.change_mps[3] * cubic_s,
        end.slip_m[0] * far,
        end.slip_m[1] * (far * far * near),
        end.slip_m[2] * far,
        end.slip_m[3] * far};
    term = std::copy(terms_m.begin(), terms_m.end(), term);
  }
  if (reckoned_) {
    const ReckonedPath::Bends bends = reckoned_->at(time, made.base_m - made.chord_m);
    made.base_m += bends.base_m;
    std::copy(bends.terms_m.begin(), bends.terms_m.end(), term + 2);
  } else {
    term[0] = along_road_m(s, 2.0F / 3) - made.base_m;
    term[1] = along_road_m(s, 1) - made.base_m - term[0];
    made.base_m += term[0] * kFirstRoadShare;
  }
  const float speed_mps = velocity_mps.norm();
  made.ahead = speed_mps > 1e-3F ? velocity_mps / speed_mps : Vec2{1, 0};
  return made;
}

float Gap::unsteadiness_m() const {
  float sum_mps = 0;
  for (const End& end : ends_) {
    sum_mps += (end.velocity_mps - chord_m_ / duration_s_).norm() + 0.5F * end.change_mps[1].norm();
  }
  const float unsteadiness_m = sum_mps * duration_s_ + 2 * misclosure_m().norm();
  return reckoned_ ? kAidedUnsteadinessShare * unsteadiness_m + closure_error_m() : unsteadiness_m;
}

Gap::Manoeuvre Gap::measure_manoeuvre() const {
  const Vec2 chord_mps = chord_m_ / duration_s_;
  const auto& [first, last] = ends_;
  const float change_mps = (first.mean_mps - chord_mps).norm() + (last.mean_mps - chord_mps).norm();
  // Large for a stop or a start, whose time the ends do not tell.
  const auto [least_mps, most_mps] =
      std::minmax({first.mean_mps.norm(), last.mean_mps.norm(), chord_mps.norm()});
  const float speed_contrast = (most_mps - least_mps) / (least_mps + kClearSpeedMps);
  // Large for a halt inside the gap. A chord is shorter than its arc by about a third of 1 - cos of
  // half the turn, and the sum of two velocities by all of it.
  const float ends_mps = 0.5F * (first.mean_mps.norm() + last.mean_mps.norm());
  const float arc_mps = (2 * ends_mps + 0.5F * (first.mean_mps + last.mean_mps).norm()) / 3;
  return {change_mps, speed_contrast, std::abs(arc_mps - chord_mps.norm()),
          reckoned_ ? reckoned_->bulge_m() / duration_s_ : 0};
}

float Gap::closure_error_m() const {
  return reckoned_ ? (chord_m_ - reckoned_->chord_m()).norm() : 0;
}

Aid Gap::aid_to_blame() const { return reckoned_->aid_to_blame(chord_m_ - reckoned_->chord_m()); }

Vec2 Gap::misclosure_m() const {
  return chord_m_ - (ends_[0].velocity_mps + ends_[1].velocity_mps) * (0.5F * duration_s_);
}

float Gap::error_gain(std::size_t end) const {
  constexpr float kCubicPeak = 0.21F;  // Of s (1 - s)^2, times root 2 for the two fixes of a step.
  return ends_[end].has_doppler ? 0 : kCubicPeak * duration_s_ / stride_s_;
}

float Gap::alt_m(Time time) const {
  const auto& [first, last] = ends_;
  if (!std::isfinite(first.alt_m + last.alt_m)) return std::fmax(first.alt_m, last.alt_m);
  return first.alt_m + (last.alt_m - first.alt_m) * seconds(time - first.alt_time) /
                           seconds(last.alt_time - first.alt_time);
}

}  // namespace navmend::gnss
