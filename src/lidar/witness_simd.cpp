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

void ask_witness(const Witness& witness, const Blinkers& blinkers, float reach_m, std::size_t count,
                 const float* x_m, const float* y_m, float* answers) {
  const Floats d;
  const hn::RebindToSigned<Floats> whole;
  const auto all = [d](double value) { return hn::Set(d, static_cast<float>(value)); };
  const Rigid into = witness.view_from_scan;
  const float* clear_m = witness.view->clear_m.data();
  const auto bins = static_cast<int>(witness.view->clear_m.size());
  const Vector half_turn = all(kPi);
  const Vector bins_per_rad = all(bins / (2 * kPi));
  const Vector weight = all(witness.weight);
  const Vector recency = all(witness.recency);
  const Vector blinkers_rad = all(blinkers.middle_rad);
  const Vector half_width_rad = all(blinkers.half_width_rad);
  const Vector slack0 = all(0.06F);
  const Vector slack1 = all(0.015F);

  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const Vector scan_x = hn::LoadU(d, x_m + i);
    const Vector scan_y = hn::LoadU(d, y_m + i);
    const Vector x = all(into.axis.x) * scan_x - all(into.axis.y) * scan_y + all(into.shift.x);
    const Vector y = all(into.axis.y) * scan_x + all(into.axis.x) * scan_y + all(into.shift.y);
    const Vector range_m = hn::Sqrt(x * x + y * y);
    const Vector bearing = bearing_of(x, y);
    const auto bin = hn::ConvertTo(whole, (bearing + half_turn) * bins_per_rad);
    const Vector seen_m =
        hn::GatherIndex(d, clear_m, hn::Clamp(bin, hn::Zero(whole), hn::Set(whole, bins - 1)));

    const Vector off_rad = half_turn - hn::Abs(hn::Abs(bearing - blinkers_rad) - half_turn);
    const auto looked = hn::And(off_rad >= half_width_rad, seen_m > hn::Zero(d));
    const auto no_return = seen_m == all(kInf);
    const Vector slack_m = slack0 + slack1 * range_m;
    const auto through = hn::And(looked, hn::AndNot(no_return, seen_m > range_m + slack_m));
    const auto silent = hn::And(looked, hn::And(no_return, range_m < all(reach_m)));
    const auto near = hn::And(looked, hn::Abs(seen_m - range_m) <= slack_m);

    float* field = answers + i;
    hn::StoreU(hn::LoadU(d, field) + hn::IfThenElseZero(through, weight), d, field);
    field += count;
    hn::StoreU(hn::Max(hn::LoadU(d, field), hn::IfThenElseZero(through, recency)), d, field);
    field += count;
    hn::StoreU(hn::LoadU(d, field) + hn::IfThenElseZero(silent, weight), d, field);
    field += count;
    hn::StoreU(hn::LoadU(d, field) + hn::IfThenElseZero(near, weight), d, field);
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

void Inquiry::ask(const std::vector<Witness>& witnesses, const Blinkers& blinkers, float reach_m) {
  constexpr std::size_t kMostLanes = 16;
  while (x_m_.size() % kMostLanes != 0) add({});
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
