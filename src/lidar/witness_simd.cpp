#include <algorithm>

#include "lidar/witness.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lidar/witness_simd.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace navmend::lidar::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;

// No fused or approximate instructions here, so that every processor gives the same result.

/// atan2 to 0.0007 rad.
HWY_INLINE Vector bearing_of(Vector x, Vector y) {
  const Floats d;
  const Vector abs_x = hn::Abs(x);
  const Vector abs_y = hn::Abs(y);
  const Vector t = hn::Min(abs_x, abs_y) / (hn::Max(abs_x, abs_y) + hn::Set(d, 1e-9F));
  const Vector tt = t * t;
  Vector angle =
      t * (hn::Set(d, 0.995354F) + tt * (hn::Set(d, -0.288679F) + tt * hn::Set(d, 0.079331F)));
  angle = hn::IfThenElse(abs_y > abs_x, hn::Set(d, static_cast<float>(kPi / 2)) - angle, angle);
  angle = hn::IfThenElse(x < hn::Zero(d), hn::Set(d, static_cast<float>(kPi)) - angle, angle);
  return hn::CopySignToAbs(angle, y);
}

HWY_INLINE Vector all(double value) { return hn::Set(Floats(), static_cast<float>(value)); }

/// The spots go through each step a block at a time. Short loops overlap better in the processor
/// than one long chain, and plain loads beat a gather instruction.
constexpr std::size_t kBlock = 64;

/// Gives each spot's range from the witness, NaN if blinkered, and its bin of View::clear_m.
HWY_INLINE void project(const Witness& witness, const Blinkers& blinkers, std::size_t count,
                        const float* x_m, const float* y_m, float* HWY_RESTRICT ranges_m,
                        std::int32_t* HWY_RESTRICT bins) {
  const Floats d;
  const hn::RebindToSigned<Floats> whole;
  const Rigid into = witness.view_from_scan;
  const auto bin_count = static_cast<double>(witness.view->clear_m.size());
  const Vector bins_per_rad = all(bin_count / (2 * kPi));
  const Vector last_bin = all(bin_count - 1);
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const Vector scan_x = hn::LoadU(d, x_m + i);
    const Vector scan_y = hn::LoadU(d, y_m + i);
    const Vector x = all(into.axis.x) * scan_x - all(into.axis.y) * scan_y + all(into.shift.x);
    const Vector y = all(into.axis.y) * scan_x + all(into.axis.x) * scan_y + all(into.shift.y);
    const Vector bearing = bearing_of(x, y);
    const Vector bin = (bearing + all(kPi)) * bins_per_rad;
    hn::StoreU(hn::ConvertTo(whole, hn::IfThenElseZero(bin > hn::Zero(d), hn::Min(bin, last_bin))),
               whole, bins + i);
    const Vector off_rad =
        all(kPi) - hn::Abs(hn::Abs(bearing - all(blinkers.middle_rad)) - all(kPi));
    hn::StoreU(
        hn::IfThenElse(off_rad < all(blinkers.half_width_rad), all(kNaN), hn::Sqrt(x * x + y * y)),
        d, ranges_m + i);
  }
}

/// `answers` holds each field of a Sighting for `stride` spots.
HWY_INLINE void compare(const Witness& witness, float reach_m, std::size_t count,
                        const float* ranges_m, const float* clear_m, std::size_t stride,
                        float* HWY_RESTRICT answers) {
  const Floats d;
  const Vector weight = all(witness.weight);
  const Vector recency = all(witness.recency);
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const Vector range_m = hn::LoadU(d, ranges_m + i);
    const Vector seen_m = hn::LoadU(d, clear_m + i);
    const Vector slack_m = all(0.06) + all(0.015) * range_m;
    const auto no_return = seen_m == all(kInf);
    const auto through = hn::AndNot(no_return, seen_m > range_m + slack_m);
    const auto silent = hn::And(no_return, range_m < all(reach_m));
    const auto near = hn::And(seen_m > hn::Zero(d), hn::Abs(seen_m - range_m) <= slack_m);

    float* field = answers + i;
    hn::StoreU(hn::LoadU(d, field) + hn::IfThenElseZero(through, weight), d, field);
    field += stride;
    hn::StoreU(hn::Max(hn::LoadU(d, field), hn::IfThenElseZero(through, recency)), d, field);
    field += stride;
    hn::StoreU(hn::LoadU(d, field) + hn::IfThenElseZero(silent, weight), d, field);
    field += stride;
    hn::StoreU(hn::LoadU(d, field) + hn::IfThenElseZero(near, weight), d, field);
  }
}

void ask_witness(const Witness& witness, const Blinkers& blinkers, float reach_m, std::size_t spots,
                 const float* x_m, const float* y_m, float* answers) {
  HWY_ALIGN float ranges_m[kBlock];
  HWY_ALIGN std::int32_t bins[kBlock];
  HWY_ALIGN float clear_m[kBlock];
  const float* by_bin_m = witness.view->clear_m.data();
  for (std::size_t first = 0; first < spots; first += kBlock) {
    const std::size_t count = std::min(kBlock, spots - first);
    project(witness, blinkers, count, x_m + first, y_m + first, ranges_m, bins);
    for (std::size_t i = 0; i < count; ++i) clear_m[i] = by_bin_m[bins[i]];
    compare(witness, reach_m, count, ranges_m, clear_m, spots, answers + first);
  }
}

}  // namespace navmend::lidar::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace navmend::lidar {

HWY_EXPORT(ask_witness);

void Inquiry::clear() {
  x_m_.clear();
  y_m_.clear();
  answered_ = 0;
}

void Inquiry::add(Point spot) {
  x_m_.push_back(spot.x);
  y_m_.push_back(spot.y);
}

void Inquiry::pad() {
  constexpr std::size_t kMostLanes = 16;
  while (x_m_.size() % kMostLanes != 0) add({});
}

void Inquiry::choose(const std::vector<Witness>& candidates, const Blinkers& blinkers,
                     float reach_m, std::vector<Witness>& chosen) {
  constexpr float kNeedLeft = 0.6F;  // Once another view has seen a spot.
  constexpr float kLeastGain = 0.7F;
  needs_.assign(x_m_.size(), 1);
  pad();
  const std::size_t count = x_m_.size();
  needs_.resize(count);
  chosen.clear();
  const auto kernel = HWY_DYNAMIC_DISPATCH(ask_witness);
  for (const Witness& candidate : candidates) {
    answers_.assign(4 * count, 0);
    kernel(candidate, blinkers, reach_m, count, x_m_.data(), y_m_.data(), answers_.data());
    float* sees = answers_.data();
    const float per_weight = 1 / candidate.weight;
    float gain = 0;
    for (std::size_t i = 0; i < count; ++i) {
      sees[i] = (sees[i] + 0.3F * sees[2 * count + i] + sees[3 * count + i]) * per_weight;
      gain += sees[i] * needs_[i];
    }
    if (gain < kLeastGain && candidate.recency < 1) continue;
    chosen.push_back(candidate);
    for (std::size_t i = 0; i < count; ++i) needs_[i] *= 1 - sees[i] * (1 - kNeedLeft);
  }
}

void Inquiry::ask(const std::vector<Witness>& witnesses, const Blinkers& blinkers, float reach_m) {
  pad();
  answers_.assign(4 * x_m_.size(), 0);
  const auto kernel = HWY_DYNAMIC_DISPATCH(ask_witness);
  for (const Witness& witness : witnesses) {
    kernel(witness, blinkers, reach_m, x_m_.size(), x_m_.data(), y_m_.data(), answers_.data());
  }
}

Sighting Inquiry::next_answer() {
  const float* field = &answers_[answered_++];
  const std::size_t count = x_m_.size();
  return {field[0], field[count], field[2 * count], field[3 * count]};
}

}  // namespace navmend::lidar
#endif
