#include "navmend/scan2d/detail/gaps.hpp"

#include <algorithm>

namespace navmend::scan2d {

std::vector<Gap> blind_gaps(const Scan& scan) {
  std::vector<Gap> gaps;
  for (std::size_t beam = 0; beam < scan.size(); ++beam) {
    if (!std::isnan(scan.bounds_m[beam])) continue;
    if (gaps.empty() || gaps.back().first + gaps.back().count != beam) gaps.push_back({beam, 0});
    ++gaps.back().count;
  }
  if (gaps.size() > 1 && scan.fan().is_full_turn() && gaps.front().first == 0 &&
      gaps.back().first + gaps.back().count == scan.size()) {
    gaps.back().count += gaps.front().count;
    gaps.erase(gaps.begin());
  }
  return gaps;
}

Gap trial_gap(const Scan& scan, const std::vector<Gap>& blind, Random& random) {
  if (blind.empty()) return {};
  std::vector<Gap> views;
  std::size_t start = 0;
  if (const Gap& last = blind.back(); scan.fan().is_full_turn()) {
    start = (last.first + last.count) % scan.size();
  } else {
    views.push_back({last.first + last.count, scan.size() - last.first - last.count});
  }
  for (const Gap& gap : blind) {
    views.push_back({start, (gap.first + scan.size() - start) % scan.size()});
    start = gap.first + gap.count;
  }

  const auto around_random_beam = [&random](const std::vector<Gap>& runs) {
    std::size_t beams = 0;
    for (const Gap& run : runs) beams += run.count;
    std::size_t beam = random.below(beams);
    for (const Gap& run : runs) {
      if (beam < run.count) return run;
      beam -= run.count;
    }
    return Gap{};
  };
  const Gap view = around_random_beam(views);
  // A real gap has visible beams on both sides, so a trial leaves some too.
  const std::size_t margin = (view.count + 7) / 8;
  if (view.count <= 2 * margin) return {};
  const std::size_t count = std::min(around_random_beam(blind).count, view.count - 2 * margin);
  const std::size_t offset = margin + random.below(view.count - 2 * margin - count + 1);
  return {view.beam(offset, scan.size()), count};
}

Chord::Chord(const Scan& scan, const Gap& gap)
    : step_rad_(static_cast<float>(std::abs(scan.angle_step_rad))) {
  const std::size_t beams = scan.size();
  const bool wraps = scan.fan().is_full_turn();
  const std::size_t end = gap.first + gap.count;
  for (std::size_t away = 1; away <= (wraps ? beams - gap.count : gap.first); ++away) {
    const float found_m = scan.measured_m((gap.first + beams - away) % beams);
    if (!std::isfinite(found_m)) continue;
    before_m_ = found_m;
    lead_rad_ = static_cast<float>(away) * step_rad_;
    break;
  }
  for (std::size_t away = 0; away < beams - (wraps ? gap.count : end); ++away) {
    const float found_m = scan.measured_m((end + away) % beams);
    if (!std::isfinite(found_m)) continue;
    after_m_ = found_m;
    tail_rad_ = static_cast<float>(gap.count + away) * step_rad_;
    break;
  }
  if (std::isnan(before_m_)) before_m_ = after_m_;
  if (std::isnan(after_m_)) after_m_ = before_m_;
}

float Chord::range_m(std::size_t offset) const {
  const float span_rad = lead_rad_ + tail_rad_;
  if (!(span_rad > 0 && span_rad < kInff)) return before_m_;
  const float from_rad = lead_rad_ + static_cast<float>(offset) * step_rad_;
  if (span_rad >= kPi / 2) return before_m_ + (after_m_ - before_m_) * from_rad / span_rad;
  return before_m_ * after_m_ * std::sin(span_rad) /
         (before_m_ * std::sin(from_rad) + after_m_ * std::sin(span_rad - from_rad));
}

float Chord::error_scale_m(std::size_t offset) const {
  constexpr float kNoiseM = 0.01F;
  const float into_rad = static_cast<float>(offset) * step_rad_;
  const float unseen_rad = std::min(lead_rad_ + into_rad, tail_rad_ - into_rad);
  // Ends at different ranges are probably different surfaces.
  return kNoiseM +
         unseen_rad * (std::min(before_m_, after_m_) + 4 * std::abs(before_m_ - after_m_));
}

}  // namespace navmend::scan2d
